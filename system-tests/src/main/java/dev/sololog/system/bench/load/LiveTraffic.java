package dev.sololog.system.bench.load;

import dev.sololog.system.Wait;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * An official producer that sends on a schedule, and an official consumer that follows it. A record's latency runs from
 * when it was due, so a stall counts against every record that it held up. One thread owns it, and lends the consumer
 * to another during a run.
 */
public final class LiveTraffic implements AutoCloseable {
    private static final int RECORDS_PER_SECOND = 2000;
    private static final int WARM_UP_FACTOR = 5;
    private static final int VALUE_BYTES = 100;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final String topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Acknowledgements acknowledgements = new Acknowledgements();
    private final ExecutorService reader = Executors.newSingleThreadExecutor();
    private long sent;

    public LiveTraffic(String bootstrap, String topic, String acks) {
        this.topic = topic;
        producer = Clients.producer(bootstrap, Map.of("acks", acks, "linger.ms", "0"));
        consumer = Clients.consumer(bootstrap, Map.of());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
    }

    /** Faster than the measured rate, which would take minutes to get the code compiled, and then at that rate. */
    public void warmUp(Duration time) throws ExecutionException, InterruptedException {
        run(time.multipliedBy(3).dividedBy(4), WARM_UP_FACTOR * RECORDS_PER_SECOND);
        run(time.dividedBy(4));
    }

    /** Returns latencies in nanoseconds. */
    public Histogram run(Duration time) throws ExecutionException, InterruptedException {
        return run(time, RECORDS_PER_SECOND);
    }

    private Histogram run(Duration time, int recordsPerSecond) throws ExecutionException, InterruptedException {
        long first = sent;
        long count = Math.max(1, time.toNanos() * recordsPerSecond / NANOS_PER_SECOND);
        Future<Histogram> latencies = reader.submit(() -> receive(first, first + count));
        long startNanos = System.nanoTime();
        for (long i = 0; i < count && !latencies.isDone(); i++) {
            long dueNanos = startNanos + i * NANOS_PER_SECOND / recordsPerSecond;
            while (dueNanos - System.nanoTime() > 0) {
                LockSupport.parkNanos(dueNanos - System.nanoTime());
            }
            byte[] value = ByteBuffer.allocate(VALUE_BYTES)
                    .putLong(sent++)
                    .putLong(dueNanos)
                    .array();
            acknowledgements.send(producer, new ProducerRecord<>(topic, 0, null, value));
        }
        producer.flush();
        acknowledgements.expect(sent);
        return latencies.get();
    }

    private Histogram receive(long first, long end) {
        Histogram latencies = new Histogram(3);
        long expected = first;
        while (expected < end) {
            ConsumerRecords<byte[], byte[]> records = Clients.next(consumer);
            long nowNanos = System.nanoTime();
            for (ConsumerRecord<byte[], byte[]> record : records) {
                ByteBuffer value = ByteBuffer.wrap(record.value());
                if (value.getLong() != expected++) {
                    throw new IllegalStateException("Offset " + record.offset() + " holds record " + value.getLong(0));
                }
                latencies.recordValue(nowNanos - value.getLong());
            }
        }
        return latencies;
    }

    @Override
    public void close() {
        consumer.wakeup();
        reader.execute(consumer::close);
        reader.shutdown();
        producer.close(Duration.ZERO);
        Wait.until("the consumer to close", reader::isTerminated);
    }
}
