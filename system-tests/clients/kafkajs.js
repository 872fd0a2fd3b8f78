// KafkaJS with its default settings. Usage: node kafkajs.js BOOTSTRAP
const assert = require('node:assert/strict');
const { Kafka, CompressionTypes, ConfigResourceTypes } = require('kafkajs');

const kafka = new Kafka({ brokers: [process.argv[2]] });

async function connected(client) {
  await client.connect();
  return client;
}

async function read(topic, groupId, count) {
  // Leaving waits for the fetch in flight, by default 5 s.
  const consumer = await connected(kafka.consumer({ groupId, maxWaitTimeInMs: 100 }));
  await consumer.subscribe({ topic, fromBeginning: true });
  const records = [];
  await new Promise((resolve, reject) => {
    consumer.on(consumer.events.CRASH, ({ payload }) => reject(payload.error));
    consumer.on(consumer.events.END_BATCH_PROCESS, () => records.length >= count && resolve());
    consumer.run({ eachMessage: async ({ message }) => records.push(message) }).catch(reject);
  });
  await consumer.disconnect();
  return records;
}

const values = (records) => records.map((record) => String(record.value));

async function produceAndReadInAGroup() {
  const producer = await connected(kafka.producer());
  const sent = Array.from({ length: 50 }, (_, n) => `record ${n}`);
  for (const key of ['None', 'GZIP']) {
    const messages = sent.map((value) => ({ key, value, headers: { from: 'node' } }));
    await producer.send({ topic: 'orders', compression: CompressionTypes[key], messages });
  }

  const records = await read('orders', 'readers', 100);
  for (const key of ['None', 'GZIP']) {
    assert.deepEqual(values(records.filter((record) => String(record.key) === key)), sent);
  }
  assert.ok(records.every((record) => String(record.headers.from) === 'node'));

  await producer.send({ topic: 'orders', messages: [{ value: 'later' }] });
  assert.deepEqual(values(await read('orders', 'readers', 1)), ['later']);
  await producer.disconnect();
}

async function transact(admin) {
  const producer = await connected(kafka.producer({ transactionalId: 'copier', idempotent: true }));
  for (const [end, offset] of [['commit', '7'], ['abort', '8'], ['commit', null]]) {
    const transaction = await producer.transaction();
    await transaction.send({ topic: 'copies', messages: [{ value: end }] });
    if (offset) {
      const topics = [{ topic: 'copies', partitions: [{ partition: 0, offset }] }];
      await transaction.sendOffsets({ consumerGroupId: 'copiers', topics });
    }
    await transaction[end]();
  }
  await producer.disconnect();

  assert.deepEqual(values(await read('copies', 'auditors', 2)), ['commit', 'commit']);
  const [{ partitions }] = await admin.fetchOffsets({ groupId: 'copiers', topics: ['copies'] });
  assert.equal(partitions[0].offset, '7');
}

async function administer(admin) {
  assert.equal(await admin.createTopics({ topics: [{ topic: 'orders' }] }), false);

  await admin.createPartitions({ topicPartitions: [{ topic: 'orders', count: 4 }] });
  assert.equal((await admin.fetchTopicMetadata({ topics: ['orders'] })).topics[0].partitions.length, 4);

  const orders = { type: ConfigResourceTypes.TOPIC, name: 'orders' };
  await admin.alterConfigs({ resources: [{ ...orders, configEntries: [{ name: 'retention.ms', value: '3600000' }] }] });
  const { resources } = await admin.describeConfigs({ resources: [{ ...orders, configNames: ['retention.ms'] }] });
  assert.equal(resources[0].configEntries[0].configValue, '3600000');

  await admin.deleteTopicRecords({ topic: 'copies', partitions: [{ partition: 0, offset: '2' }] });
  assert.equal((await admin.fetchTopicOffsets('copies'))[0].low, '2');

  assert.equal((await admin.describeGroups(['readers'])).groups[0].state, 'Empty');
  await admin.deleteGroups(['readers']);
  assert.deepEqual((await admin.listGroups()).groups.map((group) => group.groupId).sort(), ['auditors', 'copiers']);

  await admin.deleteTopics({ topics: ['orders'] });
  assert.ok(!(await admin.listTopics()).includes('orders'));
}

async function main() {
  const admin = await connected(kafka.admin());
  assert.ok(await admin.createTopics({ topics: [{ topic: 'orders', numPartitions: 3 }, { topic: 'copies' }] }));
  await produceAndReadInAGroup();
  await transact(admin);
  await administer(admin);
  await admin.disconnect();
  console.log('KafkaJS', require('kafkajs/package.json').version, 'passed');
}

main();
