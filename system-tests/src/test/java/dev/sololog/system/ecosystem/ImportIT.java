package dev.sololog.system.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Command;
import dev.sololog.system.Folders;
import dev.sololog.system.KafkaProcess;
import dev.sololog.system.Ports;
import dev.sololog.system.Running;
import dev.sololog.system.SolologProcess;
import dev.sololog.system.Wait;
import dev.sololog.testkit.OfficialClients;
import dev.sololog.testkit.SecuredClients;
import dev.sololog.testkit.ShareClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports the folders of real Kafka, and finds the same through the official client. */
@Tag("system")
class ImportIT {
    private static final List<String> TOPICS = List.of("orders", "prices", "ledger");
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    private static final String AUTHORIZER =
            "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer";
    private static final String LARGE = "x".repeat(2_000_000);

    @TempDir
    Path folder;

    @Test
    void allOfAKilledKafkaCarriesOnAtTheSameAddresses() throws Exception {
        String secured = "127.0.0.1:" + Ports.free();
        String[] security = {AUTHORIZER, "super.users=User:ANONYMOUS", "sasl.enabled.mechanisms=SCRAM-SHA-512"};
        Program count = Program.ours(
                folder, "StreamsCount", "streams", "org.apache.kafka:kafka-streams:" + KafkaProcess.VERSION);
        try (KafkaProcess kafka = kafka(KafkaProcess.VERSION);
                SolologProcess sololog = new SolologProcess(folder.resolve("sololog"), security)) {
            kafka.set(security);
            spreadAndSecure(kafka, secured);
            fillAndRestart(kafka);
            addAlice(kafka);
            Wait.until("alice's login", () -> canWrite(secured));
            try (TopicView topics = new TopicView(kafka);
                    var alice = OfficialClients.producer(
                            secured, SecuredClients.login("SCRAM-SHA-512", "alice", "secret"));
                    var undecided = OfficialClients.producer(
                            kafka.bootstrap(), "transactional.id=undecided", "transaction.timeout.ms=600000")) {

                NumberFeed numbers = new NumberFeed(topics);
                try (Running streams = count.command(
                                kafka.bootstrap(), folder.resolve("state").toString())
                        .start()) {
                    numbers.feed(1000);
                    numbers.awaitResults(streams);
                    alice.send(new ProducerRecord<>("orders", 1, "alice", "before"))
                            .get();
                    List<Object> before = picture(kafka);
                    long highestId = producerIds(topics.admin()).max().orElseThrow();
                    undecided.initTransactions();
                    undecided.beginTransaction();
                    undecided.send(new ProducerRecord<>("ledger", "open")).get();
                    undecided.sendOffsetsToTransaction(
                            Map.of(ORDERS, new OffsetAndMetadata(99)), outsider(kafka, "billing"));
                    numbers.freezeInATransaction(streams);
                    assertThat(importFrom(kafka, sololog).run().stderr()).contains("Kafka is running");
                    kafka.kill();
                    assertThat(Folders.files(folder.resolve("metadata")))
                            .anyMatch(file -> file.toString().matches(".*[1-9]\\d*-\\d+\\.checkpoint"));

                    assertThat(importFrom(kafka, sololog).run().succeeded().stdout())
                            .contains(
                                    "0 committed, 2 aborted",
                                    "ACLs: 1; SCRAM users: 1",
                                    "log.retention.ms=36000000000");
                    sololog.addListener("OLD://" + kafka.bootstrap());
                    sololog.addListener("SASL_PLAINTEXT://" + secured);
                    sololog.set(
                            "listener.security.protocol.map=OLD:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT");
                    sololog.start();
                    assertThat(picture(sololog)).isEqualTo(before);
                    assertThatThrownBy(undecided::commitTransaction).isInstanceOf(KafkaException.class);
                    alice.send(new ProducerRecord<>("orders", 1, "alice", "after"))
                            .get();
                    assertThat(topics.values("orders")).containsOnlyOnce("before", "after");
                    assertThat(canWrite(secured)).isTrue();
                    assertThat(producerIds(topics.admin()).max().orElseThrow()).isGreaterThan(highestId);

                    streams.signal("CONT");
                    numbers.feed(1000);
                    assertThat(numbers.awaitResults(streams).stream().sorted())
                            .isEqualTo(IntStream.range(0, numbers.count())
                                    .mapToObj(number -> number % 10 + "=" + (number / 10 + 1))
                                    .sorted()
                                    .toList());
                }
            }
            assertThat(sololog.log()).doesNotContain("ERROR");
        }
    }

    private void spreadAndSecure(KafkaProcess kafka, String secured) {
        kafka.set(
                "log.dirs=" + folder.resolve("one") + "," + folder.resolve("two"),
                "metadata.log.dir=" + folder.resolve("metadata"),
                "metadata.log.max.record.bytes.between.snapshots=1000",
                "listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT",
                "listener.name.sasl_plaintext.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;");
        kafka.addListener("SASL_PLAINTEXT://" + secured);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.3.2", "3.9.1"})
    void anEarlierKafkaPassesTheComparison(String release) throws Exception {
        try (KafkaProcess kafka = kafka(release);
                SolologProcess sololog = new SolologProcess(folder.resolve("sololog"))) {
            fillAndRestart(kafka);
            List<Object> before = picture(kafka);
            kafka.stop();
            importFrom(kafka, sololog).run().succeeded();
            sololog.start();
            assertThat(picture(sololog)).isEqualTo(before);
            kafka.start();
            assertThat(sololog.tool("sololog", "compare", kafka.bootstrap(), sololog.bootstrap())
                            .run()
                            .succeeded()
                            .stdout())
                    .contains("All offsets are the same");
        }
    }

    @Test
    void aShareGroupKeepsItsSettingsItsPlaceAndItsCounts() throws Exception {
        ConfigResource group = new ConfigResource(ConfigResource.Type.GROUP, "workers");
        try (KafkaProcess kafka = kafka(KafkaProcess.VERSION);
                SolologProcess sololog = new SolologProcess(folder.resolve("sololog"))) {
            kafka.set("share.coordinator.state.topic.num.partitions=2");
            kafka.start();
            Uuid id;
            try (TopicView topics = new TopicView(kafka)) {
                topics.create("jobs", 1);
                id = OfficialClients.topicId(topics.admin(), "jobs");
                // Makes Kafka create the topic that its coordinator needs.
                topics.admin().listConsumerGroupOffsets("workers").all().get();
                OfficialClients.alter(topics.admin(), group, "share.auto.offset.reset", "earliest");
                OfficialClients.alter(topics.admin(), group, "share.delivery.count.limit", "7");
                topics.write("jobs", List.of("0", "1", "2", "3", "4", "5", "6"));
            }
            try (ShareClient worker = new ShareClient(kafka.port(), "workers", "jobs", id)) {
                Wait.until("an assignment", () -> worker.heartbeat(List.of()).equals("1 assigned"));
                Wait.until(
                        "the records",
                        () -> worker.fetch(List.of("max=6", "limit")).equals("0-5x1"));
                assertThat(worker.acknowledge(List.of("0-5:accept,release,accept,reject,release,accept")))
                        .isEqualTo("ok");
                assertThat(worker.fetch(List.of("max=1", "limit"))).isEqualTo("1-1x2");
                assertThat(worker.acknowledge(List.of("1-1:release"))).isEqualTo("ok");
                kafka.kill();
            }

            importFrom(kafka, sololog).run().succeeded();
            sololog.start();
            try (ShareClient worker = new ShareClient(sololog.port(), "workers", "jobs", id);
                    Admin admin = OfficialClients.admin(sololog.bootstrap())) {
                assertThat(admin.describeConfigs(List.of(group))
                                .all()
                                .get()
                                .get(group)
                                .get("share.delivery.count.limit")
                                .value())
                        .isEqualTo("7");
                worker.heartbeat(List.of());
                assertThat(worker.fetch(List.of())).isEqualTo("1-1x3 4-4x2 6-6x1");
            }
        }
    }

    @Test
    void aKafkaWithZooKeeperKeepsItsRecordsAndOffsets() throws Exception {
        int port = Ports.free();
        try (KafkaProcess kafka = kafka("2.7.2");
                SolologProcess sololog = new SolologProcess(folder.resolve("sololog"));
                Running zooKeeper = kafka.zooKeeper(port).start()) {
            kafka.set("zookeeper.connect=127.0.0.1:" + port, "zookeeper.connection.timeout.ms=60000");
            fillAndRestart(kafka);
            List<Object> before = data(kafka);
            kafka.kill();
            zooKeeper.kill();
            assertThat(importFrom(kafka, sololog).run().succeeded().stdout())
                    .contains("ACLs and SCRAM users are missing", "keep everything");
            sololog.start();
            assertThat(data(sololog)).isEqualTo(before);
        }
    }

    private KafkaProcess kafka(String release) {
        KafkaProcess kafka = new KafkaProcess(release, folder.resolve("kafka"));
        kafka.set(
                "offsets.topic.num.partitions=3",
                "transaction.state.log.num.partitions=3",
                "group.initial.rebalance.delay.ms=0",
                "log.retention.hours=10000",
                "message.max.bytes=3000000",
                "log.cleaner.backoff.ms=50");
        kafka.addJvmOptions("-XX:TieredStopAtLevel=1", "-XX:-UseG1GC", "-XX:+UseSerialGC");
        return kafka;
    }

    /** The restart stores the log start offsets, and begins a second leader epoch. */
    private static void fillAndRestart(KafkaProcess kafka) throws Exception {
        kafka.start();
        try (TopicView topics = new TopicView(kafka)) {
            Admin admin = topics.admin();
            Map<String, String> compacted = Map.of(
                    "cleanup.policy",
                    "compact",
                    "segment.ms",
                    "1",
                    "min.cleanable.dirty.ratio",
                    "0",
                    "delete.retention.ms",
                    "0");
            topics.create(
                    new NewTopic("orders", 2, (short) 1),
                    new NewTopic("ledger", 1, (short) 1),
                    new NewTopic("deleted", 1, (short) 1),
                    new NewTopic("prices", 1, (short) 1).configs(compacted));
            topics.write(
                    "orders",
                    IntStream.range(0, 100).mapToObj(Integer::toString).toList());
            admin.deleteTopics(List.of("deleted")).all().get();
            admin.deleteRecords(Map.of(ORDERS, RecordsToDelete.beforeOffset(10)))
                    .all()
                    .get();
            admin.alterConsumerGroupOffsets("billing", Map.of(ORDERS, new OffsetAndMetadata(20, "é")))
                    .all()
                    .get();
            try (var producer =
                    OfficialClients.producer(kafka.bootstrap(), "transactional.id=clerk", "compression.type=gzip")) {
                producer.initTransactions();
                for (int round = 0; round < 12; round++) {
                    producer.beginTransaction();
                    producer.send(new ProducerRecord<>("ledger", "entry " + round));
                    producer.send(new ProducerRecord<>("prices", "key " + round % 3, "price " + round))
                            .get();
                    producer.sendOffsetsToTransaction(
                            Map.of(ORDERS, new OffsetAndMetadata(20 + round)), outsider(kafka, "audit"));
                    if (round % 4 == 3) {
                        producer.abortTransaction();
                    } else {
                        producer.commitTransaction();
                    }
                }
            }
            Wait.until("compaction", () -> {
                topics.write("prices", List.of("filler"));
                return topics.values("prices").stream()
                                .filter(value -> value.startsWith("price"))
                                .count()
                        == 3;
            });
            OfficialClients.alter(
                    admin, new ConfigResource(ConfigResource.Type.TOPIC, "prices"), "min.compaction.lag.ms", "3600000");
            OfficialClients.alter(admin, new ConfigResource(ConfigResource.Type.BROKER, ""), "log.roll.ms", "1234567");
        }
        kafka.stop();
        kafka.start();
        try (var producer = OfficialClients.producer(kafka.bootstrap(), "max.request.size=3000000")) {
            producer.send(new ProducerRecord<>("orders", 0, "large", LARGE)).get();
        }
    }

    private static void addAlice(KafkaProcess kafka) throws Exception {
        try (Admin admin = OfficialClients.admin(kafka.bootstrap())) {
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            "alice", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), "secret")))
                    .all()
                    .get();
            admin.createAcls(SecuredClients.acls("ALLOW alice WRITE TOPIC orders"))
                    .all()
                    .get();
        }
    }

    private static boolean canWrite(String address) {
        try (var producer =
                OfficialClients.producer(address, SecuredClients.login("SCRAM-SHA-512", "alice", "secret"))) {
            return producer.send(new ProducerRecord<>("orders", 1, "alice", "login"))
                    .get()
                    .hasOffset();
        } catch (InterruptedException | ExecutionException | KafkaException e) {
            return false;
        }
    }

    private static ConsumerGroupMetadata outsider(KafkaProcess kafka, String group) {
        try (var consumer = OfficialClients.consumer(kafka.bootstrap(), "group.id=" + group)) {
            return consumer.groupMetadata();
        }
    }

    private static LongStream producerIds(Admin admin) {
        return TopicView.result(admin.describeProducers(List.of(new TopicPartition("orders", 1)))
                        .all())
                .values()
                .stream()
                .flatMap(partition -> partition.activeProducers().stream())
                .mapToLong(producer -> producer.producerId());
    }

    private Command importFrom(KafkaProcess kafka, SolologProcess sololog) throws IOException {
        Path settings = Files.writeString(folder.resolve("sololog.properties"), "log.dirs=" + sololog.dataFolder());
        return sololog.tool(
                "sololog", "import", kafka.folder().resolve("server.properties").toString(), "-c", settings.toString());
    }

    /** What any Kafka's folders hold. */
    private static List<Object> data(BrokerProcess broker) throws Exception {
        List<Object> seen = new ArrayList<>();
        try (TopicView topics = new TopicView(broker)) {
            seen.add(topics.admin().describeCluster().clusterId().get());
            for (String topic : TOPICS) {
                topics.records(topic).stream()
                        .sorted(Comparator.comparing(record -> record.partition()))
                        .forEach(record -> seen.add(Arrays.asList(
                                topic,
                                record.partition(),
                                record.offset(),
                                record.leaderEpoch(),
                                record.timestamp(),
                                record.key(),
                                record.value().hashCode())));
            }
            seen.add(topics.admin()
                    .listOffsets(Map.of(ORDERS, OffsetSpec.earliest()))
                    .partitionResult(ORDERS)
                    .get()
                    .offset());
            for (String group : List.of("billing", "audit")) {
                seen.add(topics.admin()
                        .listConsumerGroupOffsets(group)
                        .partitionsToOffsetAndMetadata()
                        .get());
            }
        }
        return seen;
    }

    /** That, and what only the metadata log holds. */
    private static List<Object> picture(BrokerProcess broker) throws Exception {
        List<Object> seen = data(broker);
        try (Admin admin = OfficialClients.admin(broker.bootstrap())) {
            for (String topic : TOPICS) {
                seen.add(OfficialClients.topicId(admin, topic));
                ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
                var settings =
                        admin.describeConfigs(List.of(resource)).all().get().get(resource);
                Stream.of(
                                "cleanup.policy",
                                "retention.ms",
                                "max.message.bytes",
                                "segment.ms",
                                "min.compaction.lag.ms",
                                "delete.retention.ms")
                        .forEach(key -> seen.add(key + "=" + settings.get(key).value()));
            }
            seen.add(admin.describeTransactions(List.of("clerk"))
                    .description("clerk")
                    .get()
                    .producerEpoch());
        }
        return seen;
    }
}
