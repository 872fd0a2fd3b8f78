package dev.sololog.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sololog.storage.time.SystemClock;
import dev.sololog.testkit.SecuredClients;
import dev.sololog.testkit.SettingLines;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WebClient;
import dev.sololog.testkit.WireClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every release must read the folders that earlier ones left. If this fails, mend the code and never the folder. */
abstract class StoredFolderChecks {
    static final String ACLS = "ALLOW alice READ TOPIC orders, DENY bob WRITE TOPIC pay... 192.0.2.1";

    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    final SystemClock clock = StoredFolder.clockAt(StoredFolder.MADE_AT.plus(Duration.ofMinutes(10)));
    private final Path stored;
    private final List<String> moreTopics;
    TestBroker broker;
    Admin admin;

    StoredFolderChecks(String name, String... moreTopics) {
        this.stored = Path.of("src/test/data", name);
        this.moreTopics = List.of(moreTopics);
    }

    @BeforeEach
    void openACopy(@TempDir Path scratch) throws IOException {
        broker = StoredFolder.start(
                StoredFolder.copy(stored, scratch.resolve("data")),
                clock,
                "listeners=PLAINTEXT://127.0.0.1:0,SASL_PLAINTEXT://127.0.0.1:0",
                "sasl.enabled.mechanisms=SCRAM-SHA-512",
                WebClient.ANY_PORT);
        admin = broker.admin();
    }

    @AfterEach
    void close() {
        try (clock) {
            broker.close();
        }
    }

    @Test
    void topicsAndSettings() throws Exception {
        assertThat(admin.listTopics().names().get())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                Stream.of("orders", "prices", "payments", "later", "due", "journaled"),
                                moreTopics.stream())
                        .toList());
        assertThat(setting(ConfigResource.Type.TOPIC, "orders", "retention.ms")).isEqualTo("-1");
        assertThat(setting(ConfigResource.Type.BROKER, "", "log.retention.bytes"))
                .isEqualTo("123456789");
        assertThat(setting(ConfigResource.Type.BROKER, "0", "message.max.bytes"))
                .isEqualTo("2000000");
    }

    @Test
    void usersAndAcls() throws Exception {
        assertThat(admin.describeAcls(AclBindingFilter.ANY).values().get())
                .containsExactlyInAnyOrderElementsOf(SecuredClients.acls(ACLS));
        String[] alice = SettingLines.with(
                SecuredClients.login("SCRAM-SHA-512", "alice", "alice-secret"),
                "bootstrap.servers=" + broker.broker().listeners().get(1));
        assertThat(values("orders", alice)).hasSize(3);
    }

    @Test
    void recordsAndTheirLeaderEpochs() {
        assertThat(broker.readAll("orders", 0))
                .extracting(
                        ConsumerRecord::value, record -> record.leaderEpoch().orElseThrow())
                .containsExactly(tuple("in epoch 0", 0), tuple("in epoch 1", 1), tuple("in epoch 2", 2));
        assertThat(List.of(0, 1, 2)).map(this::endOfEpoch).containsExactly(1L, 2L, 3L);
        assertThat(broker.readAll("orders", 1))
                .extracting(ConsumerRecord::offset, ConsumerRecord::value)
                .containsExactly(tuple(1L, "kept"));
    }

    @Test
    void aCompactedTopic() {
        assertThat(broker.readAll("prices", 0))
                .extracting(ConsumerRecord::offset, ConsumerRecord::key, ConsumerRecord::value)
                .containsExactly(tuple(2L, "tea", "3"), tuple(3L, "jam", null));
    }

    @Test
    void theJournal() {
        assertThat(stored.resolve("journaled-0/00000000000000000000.log")).isEmptyFile();
        assertThat(values("journaled")).containsExactly("only in the journal");
    }

    @Test
    void producersAndTheirIds() throws Exception {
        List<ProducerState> producers = admin.describeProducers(List.of(ORDERS))
                .partitionResult(ORDERS)
                .get()
                .activeProducers();
        try (WireClient client = broker.raw()) {
            InitProducerIdResponseData next = client.call(new InitProducerIdRequestData().setTransactionalId(null), 5);

            assertThat(producers)
                    .hasSize(3)
                    .allMatch(each -> each.lastSequence() == 0 && each.producerId() < next.producerId());
        }
    }

    @Test
    void groupsOfBothKindsAndTheirOffsets() throws Exception {
        var groups =
                admin.describeConsumerGroups(List.of("classic", "modern")).all().get();

        assertThat(groups.get("classic").type()).isEqualTo(GroupType.CLASSIC);
        assertThat(groups.get("modern").type()).isEqualTo(GroupType.CONSUMER);
        assertThat(groups.values()).allSatisfy(group -> {
            assertThat(group.groupState()).isEqualTo(GroupState.STABLE);
            assertThat(group.members())
                    .singleElement()
                    .satisfies(member -> assertThat(member.assignment().topicPartitions())
                            .containsExactlyInAnyOrder(ORDERS, new TopicPartition("orders", 1)));
        });
        assertThat(offsetsOf("classic")).isEqualTo(Map.of(ORDERS, new OffsetAndMetadata(1, "a note")));
        assertThat(offsetsOf("modern")).isEqualTo(Map.of(ORDERS, new OffsetAndMetadata(2, "a note")));
    }

    @Test
    void committedAbortedAndOpenTransactions() throws Exception {
        assertThat(admin.listTransactions().all().get())
                .extracting(TransactionListing::transactionalId, TransactionListing::state)
                .containsExactlyInAnyOrder(
                        tuple("ended", TransactionState.COMPLETE_ABORT), tuple("open", TransactionState.ONGOING));
        assertThat(values("payments")).containsExactly("committed", "aborted", "open");
        assertThat(values("payments", "isolation.level=read_committed")).containsExactly("committed");

        admin.fenceProducers(List.of("open")).all().get();

        assertThat(values("payments", "isolation.level=read_committed")).containsExactly("committed");
        assertThat(offsetsOf("payer")).isEqualTo(Map.of(ORDERS, new OffsetAndMetadata(1, "committed")));
    }

    @Test
    void waitingRecords() {
        broker.broker().services().catchUpWithClock();
        assertThat(values("due")).containsExactly("after PT1S");

        clock.advanceWall(Duration.ofDays(30).toMillis());
        broker.broker().services().catchUpWithClock();
        assertThat(values("due")).containsExactly("after PT1S", "after P30D");
    }

    List<String> values(String topic, String... settings) {
        return broker.readValues(topic, 0, settings);
    }

    String setting(ConfigResource.Type type, String name, String key) throws Exception {
        ConfigResource resource = new ConfigResource(type, name);
        return admin.describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(key)
                .value();
    }

    private Map<TopicPartition, OffsetAndMetadata> offsetsOf(String group) throws Exception {
        return admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
    }

    private long endOfEpoch(int epoch) {
        var request = new OffsetForLeaderEpochRequestData();
        request.topics()
                .add(new OffsetForLeaderTopic()
                        .setTopic("orders")
                        .setPartitions(List.of(new OffsetForLeaderPartition().setLeaderEpoch(epoch))));
        try (WireClient client = broker.raw()) {
            OffsetForLeaderEpochResponseData response = client.call(request, 4);
            return response.topics().find("orders").partitions().get(0).endOffset();
        }
    }
}
