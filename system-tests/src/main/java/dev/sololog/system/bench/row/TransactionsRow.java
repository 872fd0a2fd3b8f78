package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Acknowledgements;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.Clients;
import dev.sololog.system.bench.report.Figure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** One producer commits one record to each of four partitions at a time. Sololog syncs and Kafka does not. */
record TransactionsRow(Durability durability) implements Row {
    private static final String TOPIC = "transactions";
    private static final int PARTITIONS = 4;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(durability).warmUp();
        broker.create(TOPIC, PARTITIONS);
        Acknowledgements acknowledgements = new Acknowledgements();
        Figure figure;
        long commits;
        try (var producer = Clients.producer(broker.process().bootstrap(), Map.of("transactional.id", "benchmark"))) {
            producer.initTransactions();
            commits = commit(
                    producer, acknowledgements, broker.meter(), lab.plan().time());
            Meter meter = broker.meter();
            long measured = commit(producer, acknowledgements, meter, lab.plan().time());
            figure = meter.read().rate("4 partitions a commit", (double) measured, "commit");
            commits += measured;
        }
        acknowledgements.expect(commits * PARTITIONS);
        checkCommitted(broker, commits * PARTITIONS);
        broker.delete(TOPIC);
        return List.of(figure);
    }

    private static long commit(
            KafkaProducer<byte[], byte[]> producer, Acknowledgements acknowledgements, Meter meter, Duration time) {
        byte[] value = Batches.value(100);
        long commits = 0;
        do {
            producer.beginTransaction();
            for (int partition = 0; partition < PARTITIONS; partition++) {
                acknowledgements.send(producer, new ProducerRecord<>(TOPIC, partition, null, value));
            }
            producer.commitTransaction();
            commits++;
        } while (!meter.hasRun(time));
        return commits;
    }

    private static void checkCommitted(Subject broker, long records) {
        try (var consumer =
                Clients.consumer(broker.process().bootstrap(), Map.of("isolation.level", "read_committed"))) {
            consumer.assign(IntStream.range(0, PARTITIONS)
                    .mapToObj(index -> new TopicPartition(TOPIC, index))
                    .toList());
            long read = 0;
            while (read < records) {
                read += Clients.next(consumer).count();
            }
            read += consumer.poll(Duration.ofMillis(100)).count();
            if (read != records) {
                throw new IllegalStateException(records + " records were committed, but " + read + " were read");
            }
        }
    }
}
