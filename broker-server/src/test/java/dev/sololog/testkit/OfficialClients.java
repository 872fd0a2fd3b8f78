package dev.sololog.testkit;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Kafka's own clients, for a broker at any address. Settings are given as {@code key=value}. */
public final class OfficialClients {
    private OfficialClients() {}

    public static Admin admin(String bootstrap, String... settings) {
        return Admin.create(configOf(bootstrap, settings));
    }

    /** Its {@code close()} gives up after a minute. Kafka's waits for ever to abort a transaction if the broker is gone. */
    public static KafkaProducer<String, String> producer(String bootstrap, String... settings) {
        return new KafkaProducer<>(configOf(bootstrap, settings), new StringSerializer(), new StringSerializer()) {
            @Override
            public void close() {
                close(Duration.ofMinutes(1));
            }
        };
    }

    /** Unless told otherwise it starts from the earliest offset, and its fetches wait briefly so that it closes soon. */
    public static KafkaConsumer<String, String> consumer(String bootstrap, String... settings) {
        Map<String, Object> config = configOf(bootstrap, settings);
        config.putIfAbsent("auto.offset.reset", "earliest");
        config.putIfAbsent("fetch.max.wait.ms", "50");
        return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    }

    /** All that a partition holds now. */
    public static List<ConsumerRecord<String, String>> readAll(
            String bootstrap, String topic, int partition, String... settings) {
        try (KafkaConsumer<String, String> consumer = consumer(bootstrap, settings)) {
            return readToEnd(consumer, List.of(new TopicPartition(topic, partition)));
        }
    }

    public static List<String> readValues(String bootstrap, String topic, int partition, String... settings) {
        return readAll(bootstrap, topic, partition, settings).stream()
                .map(ConsumerRecord::value)
                .toList();
    }

    /** Assigns the partitions, and polls until the consumer has reached the ends that they have now. */
    public static <K, V> List<ConsumerRecord<K, V>> readToEnd(
            Consumer<K, V> consumer, List<TopicPartition> partitions) {
        List<ConsumerRecord<K, V>> records = new ArrayList<>();
        consumer.assign(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        await("the ends " + ends)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(2))
                .until(() -> {
                    consumer.poll(Duration.ofMillis(20)).forEach(records::add);
                    return partitions.stream().allMatch(each -> consumer.position(each) >= ends.get(each));
                });
        return records;
    }

    public static Uuid topicId(Admin admin, String topic) throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId();
    }

    /** Sets one key, or with a null value deletes it. */
    public static void alter(Admin admin, ConfigResource resource, String key, String value) throws Exception {
        AlterConfigOp edit = new AlterConfigOp(
                new ConfigEntry(key, value), value == null ? AlterConfigOp.OpType.DELETE : AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(resource, List.of(edit))).all().get();
    }

    private static Map<String, Object> configOf(String bootstrap, String... settings) {
        Map<String, Object> config = new HashMap<>(SettingLines.parse(settings));
        config.putIfAbsent("bootstrap.servers", bootstrap);
        return config;
    }
}
