package dev.sololog.system.bench.load;

import dev.sololog.system.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The official clients, with their defaults but for what a row names. */
public final class Clients {
    private Clients() {}

    public static KafkaProducer<byte[], byte[]> producer(String bootstrap, Map<String, String> settings) {
        return new KafkaProducer<>(with(bootstrap, settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Starts from the earliest offset. */
    public static KafkaConsumer<byte[], byte[]> consumer(String bootstrap, Map<String, String> settings) {
        Map<String, Object> all = with(bootstrap, settings);
        all.put("auto.offset.reset", "earliest");
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Polls until there are records, and throws if none come. */
    public static ConsumerRecords<byte[], byte[]> next(KafkaConsumer<byte[], byte[]> consumer) {
        long endNanos = System.nanoTime() + Wait.PATIENCE.toNanos();
        while (System.nanoTime() - endNanos < 0) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofSeconds(1));
            if (!records.isEmpty()) {
                return records;
            }
        }
        throw new IllegalStateException("Records are missing from " + consumer.assignment());
    }

    private static Map<String, Object> with(String bootstrap, Map<String, String> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", bootstrap);
        return all;
    }
}
