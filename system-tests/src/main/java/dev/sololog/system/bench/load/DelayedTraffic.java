package dev.sololog.system.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** The official producer writes to a waiting room, and the official consumer reads its target. One thread sends at a time. */
public final class DelayedTraffic implements AutoCloseable {
    private static final int DUE_PER_SECOND = 10_000;
    /** Coprime with the rate, so that stepping by it shuffles each second's records. */
    private static final int STRIDE = 3_881;

    private static final long LEAD_MS = 2000;
    private static final int VALUE_BYTES = 100;
    private static final int DAY_MS = 86_400_000;

    private final String room;
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Acknowledgements acknowledgements = new Acknowledgements();
    private long sent;
    private long delivered;

    public DelayedTraffic(String bootstrap, String room, String target) {
        this.room = room;
        producer = Clients.producer(bootstrap, Map.of("batch.size", "65536"));
        consumer = Clients.consumer(bootstrap, Map.of());
        consumer.assign(consumer.partitionsFor(target).stream()
                .map(partition -> new TopicPartition(target, partition.partition()))
                .toList());
    }

    /** Sends records that fall due at random, from one to two days ahead. */
    public void sendForTomorrow(int records) {
        Random random = new Random(1);
        long tomorrowMs = System.currentTimeMillis() + DAY_MS;
        for (int number = 0; number < records; number++) {
            send(number, tomorrowMs + random.nextInt(DAY_MS));
        }
        flush();
    }

    /** Returns the nanoseconds from each record's due time until the consumer had it. Runs for whole seconds. */
    public Histogram run(Duration time) {
        int records = (int) Math.max(1, time.toSeconds()) * DUE_PER_SECOND;
        long startMs = System.currentTimeMillis();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> sendSteadily(records, startMs));
        Histogram lateness = new Histogram(3);
        BitSet seen = new BitSet(records);
        while (lateness.getTotalCount() < records) {
            var batch = Clients.next(consumer);
            Instant now = Instant.now();
            for (ConsumerRecord<byte[], byte[]> record : batch) {
                ByteBuffer value = ByteBuffer.wrap(record.value());
                int number = value.getInt();
                long dueMs = value.getLong();
                if (seen.get(number) || record.timestamp() < dueMs) {
                    throw new IllegalStateException("Record " + number + " was delivered early or twice");
                }
                seen.set(number);
                lateness.recordValue(
                        Duration.between(Instant.ofEpochMilli(dueMs), now).toNanos());
            }
        }
        sending.join();
        delivered += records;
        return lateness;
    }

    public long delivered() {
        return delivered;
    }

    private void sendSteadily(int records, long startMs) {
        for (int number = 0; number < records; number++) {
            long aheadMs = startMs + millisOf(number) - System.currentTimeMillis();
            if (aheadMs > 0) {
                LockSupport.parkNanos(MILLISECONDS.toNanos(aheadMs));
            }
            int inSecond = number % DUE_PER_SECOND;
            send(number, startMs + LEAD_MS + millisOf(number - inSecond + inSecond * STRIDE % DUE_PER_SECOND));
        }
        flush();
    }

    private static long millisOf(int number) {
        return number * 1000L / DUE_PER_SECOND;
    }

    private void send(int number, long dueMs) {
        byte[] key = Integer.toString(number).getBytes(UTF_8);
        byte[] value =
                ByteBuffer.allocate(VALUE_BYTES).putInt(number).putLong(dueMs).array();
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(room, key, value);
        record.headers().add("deliver-at", Long.toString(dueMs).getBytes(UTF_8));
        acknowledgements.send(producer, record);
        sent++;
    }

    private void flush() {
        producer.flush();
        acknowledgements.expect(sent);
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        consumer.close();
    }
}
