package dev.sololog.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sololog.broker.Machine;
import dev.sololog.broker.TestBroker;
import dev.sololog.broker.WebClient;
import dev.sololog.broker.WebClient.Reply;
import dev.sololog.storage.disk.LocalDisk;
import dev.sololog.storage.log.StoreConfig;
import dev.sololog.storage.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminApiTest {
    private final FakeClock clock = new FakeClock();
    private TestBroker broker;
    private WebClient web;

    @BeforeEach
    void start(@TempDir Path folder) {
        Machine machine = new Machine(new LocalDisk(), clock, new Random(1), StoreConfig.Sizes.DEFAULT);
        broker = new TestBroker(folder, machine, WebClient.ANY_PORT, "log.retention.check.interval.ms=1000");
        web = new WebClient(broker);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    private void send(String topic) {
        assertThat(web.send("POST", "/api/topics/" + topic + "/records", "{'value':'v','partition':0}")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aTopicIsCreatedChangedAndDeleted() throws Exception {
        String orders = "{'name':'orders','partitions':2,'settings':{'retention.ms':5000}}";
        assertThat(web.send("POST", "/api/topics", orders).at("partitions")).isEqualTo(2);
        assertThat(web.send("POST", "/api/topics", orders).status()).isEqualTo(409);
        assertThat(web.send("POST", "/api/topics", "{'name':'a b'}").at("code")).isEqualTo("INVALID_TOPIC_EXCEPTION");
        assertThat(web.send("POST", "/api/topics", "{'name':'a','partition':2}").at("error"))
                .asString()
                .contains("partitions");
        assertThat(web.send("POST", "/api/topics", "[").status()).isEqualTo(400);
        assertThat(web.get("/api/topics").each("topics", "retention.ms")).containsExactly(5000);

        String settings = "/api/topics/orders/settings";
        assertThat(web.send("PATCH", settings, "{'retention.ms':'soon'}").at("code"))
                .isEqualTo("INVALID_CONFIG");
        Reply changed = web.send("PATCH", settings, "{'retention.ms':null,'cleanup.policy':'compact'}");
        assertThat(changed.each("settings", "source").indexOf("topic"))
                .isEqualTo(changed.each("settings", "source").lastIndexOf("topic"))
                .isEqualTo(changed.each("settings", "name").indexOf("cleanup.policy"));

        assertThat(web.send("DELETE", "/api/topics/orders", "").status()).isEqualTo(200);
        assertThat(web.get("/api/topics/orders").status()).isEqualTo(404);
        assertThat(broker.admin().listTopics().names().get()).isEmpty();
    }

    @Test
    void aSegmentGoesWhenTheConsoleSaysItWill() {
        broker.createTopic("orders", 1, "segment.ms=10000", "retention.ms=60000");
        long firstMs = clock.wallMs();
        send("orders");
        clock.advance(20_000);
        send("orders");

        Reply topic = web.get("/api/topics/orders");
        assertThat(topic.each("partitions.0.segments", "active")).containsExactly(false, true);
        assertThat(topic.each("partitions.0.segments", "rule")).containsOnly("age");
        assertThat(topic.each("partitions.0.segments", "deleteMs")).containsExactly(firstMs + 60_001, firstMs + 80_001);

        clock.advance(40_001);
        await().untilAsserted(() -> {
            broker.broker().services().cleaner().checkSoon();
            assertThat(web.get("/api/topics/orders").each("partitions.0.segments", "baseOffset"))
                    .containsExactly(1);
        });
    }

    @Test
    void historyFollowsThroughputAndLag() throws Exception {
        broker.createTopic("orders", 1);
        broker.admin()
                .alterConsumerGroupOffsets("g", Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(0)))
                .all()
                .get();
        IntStream.range(0, 6).forEach(i -> send("orders"));
        for (int points = 1; points <= 3; points++) {
            int expected = points;
            clock.advance(2000);
            await().pollInterval(Duration.ofMillis(5))
                    .until(() ->
                            web.get("/api/overview").each("history", "timeMs").size() == expected);
        }
        assertThat(web.get("/api/overview").each("history", "recordsIn")).containsExactly(3, 0, 0);
        Reply group = web.get("/api/group?id=g");
        assertThat(group.at("history")).isEqualTo(List.of(0, 6)).isEqualTo(group.at("partitions.0.history"));
        assertThat(group.at("partitions.0.lagMs")).isEqualTo(6000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void aGroupIsResetOnlyWhenStoppedAndOnlyWhenApplied(String protocol) throws Exception {
        broker.createTopic("orders", 2);
        IntStream.range(0, 3).forEach(i -> send("orders"));
        String id = "?id=..%2Fa+b";
        try (var consumer = broker.consumer(
                "group.id=../a b", "group.protocol=" + protocol, "enable.auto.commit=false", "fetch.max.wait.ms=0")) {
            consumer.subscribe(List.of("orders"));
            await().pollInSameThread()
                    .atMost(Duration.ofSeconds(60))
                    .until(() -> !consumer.poll(Duration.ofMillis(50)).isEmpty());
            consumer.commitSync();
            assertThat(web.get("/api/group" + id).at("members.0.assignment.orders"))
                    .isEqualTo(List.of(0, 1));
            assertThat(web.send("POST", "/api/group/reset" + id, "{'to':'earliest','apply':true}")
                            .status())
                    .isEqualTo(409);
            assertThat(web.send("DELETE", "/api/group" + id, "").status()).isEqualTo(409);
        }
        Reply preview = web.send("POST", "/api/group/reset" + id, "{'to':1}");
        assertThat(preview.at("partitions.0.from")).isEqualTo(3);
        assertThat(preview.each("partitions", "to")).containsExactly(1, 0);
        assertThat(web.get("/api/groups").each("groups", "lag")).containsExactly(0);

        web.send("POST", "/api/group/reset" + id, "{'to':1,'apply':true}");
        assertThat(web.get("/api/groups").each("groups", "lag")).containsExactly(2);
        web.send("DELETE", "/api/group" + id, "");
        assertThat(broker.admin().listGroups().all().get()).isEmpty();
    }
}
