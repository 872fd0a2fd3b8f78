package dev.sololog.system.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Checkout;
import dev.sololog.system.Command;
import dev.sololog.system.KafkaProcess;
import dev.sololog.system.Running;
import dev.sololog.system.SolologProcess;
import dev.sololog.system.Wait;
import dev.sololog.testkit.OfficialClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/migration.md, and takes its command and MirrorMaker's settings from that page. */
@Tag("system")
class MigrationIT {
    private static final String TOPIC = "orders";
    private static final String STAMPED = "db.replica";
    private static final String OWN_INTERNAL = "audit.internal";
    private static final List<String> GROUPS = List.of("billing", "connect-sink");
    private static final TopicPartition FIRST = new TopicPartition(TOPIC, 0);
    private static final int TRIMMED = 10;

    /** Defaults that MirrorMaker does not copy. */
    private static final String[] OLD_DEFAULTS = {"log.retention.hours=10000", "message.max.bytes=3000000"};

    /** Makes a new side lose an old record at once, if it is going to. */
    private static final String[] PROMPT_RETENTION = {
        "log.retention.check.interval.ms=100", "log.initial.task.delay.ms=0"
    };

    /** Saves two scans of every class. */
    private static final String QUICK_START = "plugin.discovery = service_load\nnew.plugin.discovery = service_load\n";

    @TempDir
    Path folder;

    @Test
    void movesInFromKafka() throws Exception {
        try (KafkaProcess kafka = startKafka(OLD_DEFAULTS);
                SolologProcess sololog = SolologProcess.started(folder.resolve("sololog"), PROMPT_RETENTION)) {
            move(kafka, sololog, onThePage("properties").get(0));
        }
    }

    @Test
    void movesOutToKafka() throws Exception {
        try (KafkaProcess kafka = startKafka(PROMPT_RETENTION);
                SolologProcess sololog = SolologProcess.started(folder.resolve("sololog"), OLD_DEFAULTS)) {
            move(sololog, kafka, String.join("", onThePage("properties")));
        }
    }

    private void move(BrokerProcess from, BrokerProcess to, String settings) throws Exception {
        Files.writeString(
                folder.resolve("mirror.properties"),
                settings.replace("old.example.com:9092", from.bootstrap())
                                .replace("new.example.com:9092", to.bootstrap())
                        + QUICK_START);
        Command.of("sh", "-c", onThePage("sh").get(1).replace("new.example.com:9092", to.bootstrap()))
                .in(Checkout.home())
                .run()
                .succeeded();
        Command compare = Checkout.script("sololog", "compare", from.bootstrap(), to.bootstrap());
        try (TopicView source = new TopicView(from);
                TopicView target = new TopicView(to)) {
            fill(source, from.bootstrap());
            assertThat(compare.run().stdout()).contains("The topic 'orders' is missing");
            try (Running mirror = Program.connect(folder, "mirror.MirrorMaker")
                    .command("mirror.properties")
                    .start()) {
                awaitCopy(mirror, source, target);
                source.write(TOPIC, numbers(100, 150));
                commitEnds(source);
                awaitCopy(mirror, source, target);
            }
            assertThat(compare.run().lines())
                    .containsExactly(
                            "The topic 'db.replica' needs message.timestamp.type=LogAppendTime, as on the old side.");
            OfficialClients.alter(
                    target.admin(),
                    new ConfigResource(ConfigResource.Type.TOPIC, STAMPED),
                    "message.timestamp.type",
                    "LogAppendTime");
            assertThat(compare.run().succeeded().stdout()).contains("Offsets differ in 2 of 4");

            assertThat(contents(target)).isEqualTo(contents(source));
            assertThat(committed(target, GROUPS.get(0)))
                    .containsEntry(FIRST, committed(source, GROUPS.get(0)).get(FIRST) - TRIMMED);
            assertThat(source.admin().listTopics().names().get()).containsOnly(TOPIC, STAMPED, OWN_INTERNAL);
            Set<String> left = new HashSet<>(target.admin().listTopics().names().get());
            onThePage("text")
                    .get(0)
                    .lines()
                    .forEach(name -> assertThat(left.remove(name)).as(name).isTrue());
            assertThat(left).containsOnly(TOPIC, STAMPED, OWN_INTERNAL);
        }
    }

    /** One partition loses its head and one has an aborted record, so the offsets of both must be translated. */
    private static void fill(TopicView source, String bootstrap) throws Exception {
        source.create(
                new NewTopic(TOPIC, 2, (short) 1).configs(Map.of("retention.ms", "7200000")),
                new NewTopic(OWN_INTERNAL, 1, (short) 1),
                new NewTopic(STAMPED, 1, (short) 1).configs(Map.of("message.timestamp.type", "LogAppendTime")));
        try (var producer = OfficialClients.producer(bootstrap, "transactional.id=undecided")) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(TOPIC, 1, null, "aborted"));
            producer.flush();
            producer.abortTransaction();
        }
        try (var producer = OfficialClients.producer(bootstrap, "max.request.size=3000000")) {
            long monthAgo = Instant.now().minus(Duration.ofDays(30)).toEpochMilli();
            producer.send(new ProducerRecord<>(OWN_INTERNAL, 0, monthAgo, "old", "record"))
                    .get();
            producer.send(new ProducerRecord<>(STAMPED, "x".repeat(2_000_000))).get();
        }
        source.write(TOPIC, numbers(0, 100));
        Wait.until("the abort's marker", () -> source.values(TOPIC).size() == 100);
        source.admin()
                .deleteRecords(Map.of(FIRST, RecordsToDelete.beforeOffset(TRIMMED)))
                .all()
                .get();
        commitEnds(source);
    }

    private static void awaitCopy(Running mirror, TopicView source, TopicView target) {
        for (String topic : List.of(TOPIC, STAMPED, OWN_INTERNAL)) {
            int count = source.values(topic).size();
            mirror.await(
                    "the records of " + topic,
                    () -> target.exists(topic) && target.values(topic).size() >= count);
        }
        Map<TopicPartition, Long> ends = ends(target);
        GROUPS.forEach(group -> mirror.await(
                group + " to reach " + ends, () -> committed(target, group).equals(ends)));
    }

    private static void commitEnds(TopicView topics) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        ends(topics).forEach((partition, end) -> offsets.put(partition, new OffsetAndMetadata(end)));
        GROUPS.forEach(group -> TopicView.result(
                topics.admin().alterConsumerGroupOffsets(group, offsets).all()));
    }

    private static Map<TopicPartition, Long> ends(TopicView topics) {
        Map<TopicPartition, Long> ends = new HashMap<>();
        topics.records(TOPIC)
                .forEach(record -> ends.put(new TopicPartition(TOPIC, record.partition()), record.offset() + 1));
        return ends;
    }

    private static Map<TopicPartition, Long> committed(TopicView topics, String group) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        TopicView.result(topics.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, offset) -> offsets.put(partition, offset.offset()));
        return offsets;
    }

    private static List<String> contents(TopicView topics) {
        return Stream.of(TOPIC, STAMPED, OWN_INTERNAL)
                .flatMap(topic ->
                        topics.records(topic).stream().sorted(Comparator.comparing(record -> record.partition())))
                .map(record -> record.partition() + " " + record.timestamp() + " " + record.key() + " "
                        + record.value().hashCode())
                .toList();
    }

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }

    private static List<String> onThePage(String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Checkout.home().resolve("docs/migration.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private KafkaProcess startKafka(String... settings) {
        KafkaProcess kafka = new KafkaProcess(
                folder.resolve("kafka"),
                "offsets.topic.num.partitions=1",
                "transaction.state.log.num.partitions=1",
                "group.initial.rebalance.delay.ms=0");
        kafka.set(settings);
        kafka.addJvmOptions("-XX:TieredStopAtLevel=1", "-XX:-UseG1GC", "-XX:+UseSerialGC");
        kafka.start();
        return kafka;
    }
}
