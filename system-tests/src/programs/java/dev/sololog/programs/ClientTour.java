package dev.sololog.programs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Uses each part of the Java client and prints what it sees. It compiles against every release from 2.0 on. */
public final class ClientTour {
    private static final String TOPIC = "tour";
    private static final TopicPartition FIRST = new TopicPartition(TOPIC, 0);
    private static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4");

    private final String bootstrap;
    private final AdminClient admin;

    private ClientTour(String bootstrap, AdminClient admin) {
        this.bootstrap = bootstrap;
        this.admin = admin;
    }

    public static void main(String[] arguments) throws Exception {
        try (AdminClient admin = AdminClient.create(Map.<String, Object>of("bootstrap.servers", arguments[0]))) {
            ClientTour tour = new ClientTour(arguments[0], admin);
            tour.create();
            tour.produce();
            tour.consume(CODECS.size());
            tour.transact();
            tour.consume(2);
            tour.delete();
        }
    }

    private void create() throws Exception {
        List<NewTopic> topics = List.of(new NewTopic(TOPIC, 1, (short) 1).configs(Map.of("retention.ms", "7200000")));
        admin.createTopics(topics).all().get();
        try {
            admin.createTopics(topics).all().get();
        } catch (ExecutionException e) {
            show("created twice", e.getCause().getClass().getSimpleName());
        }
        admin.createPartitions(Map.of(TOPIC, NewPartitions.increaseTo(2))).all().get();
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
        var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
        show("retention.ms", settings.get("retention.ms").value());
        show("nodes", admin.describeCluster().nodes().get().size());
        show("topics", admin.listTopics().names().get());
    }

    private void produce() throws Exception {
        List<Long> offsets = new ArrayList<>();
        for (String codec : CODECS) {
            try (var producer = producer("compression.type", codec)) {
                offsets.add(producer.send(record(codec)).get().offset());
            }
        }
        show("produced at", offsets);
    }

    private void consume(int count) throws Exception {
        try (var consumer = consumer("readers")) {
            consumer.subscribe(List.of(TOPIC));
            List<String> values = new ArrayList<>();
            while (values.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
            }
            consumer.commitSync();
            show("consumed", values);
            var group = admin.describeConsumerGroups(List.of("readers")).all().get();
            for (var member : group.get("readers").members()) {
                show("member owns", member.assignment().topicPartitions().size());
            }
        }
    }

    private void transact() throws Exception {
        try (var producer = producer("transactional.id", "tour");
                var consumer = consumer("copiers")) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record("committed"));
            sendOffset(producer, consumer, 2);
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(record("aborted")).get();
            sendOffset(producer, consumer, 3);
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(record("last"));
            producer.commitTransaction();
        }
        var offsets = admin.listConsumerGroupOffsets("copiers").partitionsToOffsetAndMetadata();
        show("offset from transactions", offsets.get().get(FIRST).offset());
    }

    /** Release 2.5 brought the form that takes the group's metadata, and 4.0 dropped the one that takes its name. */
    private static void sendOffset(KafkaProducer<?, ?> producer, KafkaConsumer<?, ?> consumer, long offset)
            throws ReflectiveOperationException {
        Object group;
        try {
            group = KafkaConsumer.class.getMethod("groupMetadata").invoke(consumer);
        } catch (NoSuchMethodException e) {
            group = "copiers";
        }
        KafkaProducer.class
                .getMethod("sendOffsetsToTransaction", Map.class, group.getClass())
                .invoke(producer, Map.of(FIRST, new OffsetAndMetadata(offset)), group);
    }

    private void delete() throws Exception {
        var trimmed = admin.deleteRecords(Map.of(FIRST, RecordsToDelete.beforeOffset(2)));
        show("trimmed to", trimmed.lowWatermarks().get(FIRST).get().lowWatermark());
        admin.deleteConsumerGroups(List.of("copiers")).all().get();
        var groups = new TreeSet<String>();
        admin.listConsumerGroups().all().get().forEach(group -> groups.add(group.groupId()));
        show("groups", groups);
        admin.deleteTopics(List.of(TOPIC)).all().get();
        show("topics", admin.listTopics().names().get());
    }

    private static ProducerRecord<String, String> record(String value) {
        return new ProducerRecord<>(TOPIC, FIRST.partition(), null, value);
    }

    private KafkaProducer<String, String> producer(String key, String value) {
        // Old releases add to the map that they are given.
        Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", bootstrap, key, value));
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private KafkaConsumer<String, String> consumer(String group) {
        Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", bootstrap, "group.id", group));
        settings.put("auto.offset.reset", "earliest");
        settings.put("isolation.level", "read_committed");
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }

    private static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }
}
