// Writes one record to a topic with KafkaJS, reads it back in a group of the same name, and prints it.
// Usage: node secured.js BROKER TOPIC CA_FILE (MECHANISM USER PASSWORD | certificate KEY_FILE CERTIFICATE_FILE)
const { readFileSync } = require('node:fs')
const { Kafka, logLevel } = require('kafkajs')

const [broker, topic, caFile, mechanism, first, second] = process.argv.slice(2)
const ssl = { ca: readFileSync(caFile) }
const security =
  mechanism === 'certificate'
    ? { ssl: { ...ssl, key: readFileSync(first), cert: readFileSync(second) } }
    : { ssl, sasl: { mechanism, username: first, password: second } }

async function main() {
  const kafka = new Kafka({ brokers: [broker], logLevel: logLevel.NOTHING, ...security })
  const producer = kafka.producer()
  await producer.connect()
  await producer.send({ topic, messages: [{ value: `by ${mechanism}` }] })
  const consumer = kafka.consumer({ groupId: topic })
  await consumer.subscribe({ topic, fromBeginning: true })
  await consumer.run({
    eachMessage: async ({ message }) => process.stdout.write(`${message.value}\n`, () => process.exit(0)),
  })
}

main().catch(error => {
  console.error(error.message)
  process.exit(1)
})
