package dev.sololog.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sololog.storage.memory.MemoryBudget;
import dev.sololog.storage.time.FakeClock;
import dev.sololog.testkit.Requests;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WebClient;
import dev.sololog.testkit.WireClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.quota.ClientQuotaFilterComponent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaTest {
    private static final String PRODUCE = "producer_byte_rate";
    private static final String TEN_KB = "x".repeat(10_000);
    private final FakeClock clock = new FakeClock();
    private TestBroker broker;
    private Admin admin;

    @BeforeEach
    void start(@TempDir Path folder) {
        broker = new TestBroker(folder, TestBroker.machine(clock), WebClient.ANY_PORT);
        broker.createTopic("t", 1, "retention.ms=-1"); // By the fake clock, records with the real time may be old.

        admin = broker.admin();
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    /** From text such as "user=ann client-id=", where an empty name is the default. */
    private static ClientQuotaEntity entity(String text) {
        Map<String, String> names = new HashMap<>();
        Stream.of(text.split(" "))
                .map(part -> part.split("=", -1))
                .forEach(part -> names.put(part[0], part[1].isEmpty() ? null : part[1]));
        return new ClientQuotaEntity(names);
    }

    private void set(String entity, String quota, Double limit) throws Exception {
        admin.alterClientQuotas(List.of(
                        new ClientQuotaAlteration(entity(entity), List.of(new ClientQuotaAlteration.Op(quota, limit)))))
                .all()
                .get();
    }

    private Set<ClientQuotaEntity> found(ClientQuotaFilter filter) throws Exception {
        return broker.admin().describeClientQuotas(filter).entities().get().keySet();
    }

    private static int produce(WireClient client) {
        return client.<ProduceResponseData>call(Requests.produce("t", 0, 1, Requests.batch(TEN_KB)), Requests.BY_NAME)
                .throttleTimeMs();
    }

    @Test
    void theMostExactQuotaApplies() {
        List<QuotaEntity> order = new ArrayList<>();
        for (String pair : "ann/app ann/ ann/- /app / /- -/app -/".split(" ", -1)) {
            String[] parts = pair.split("/", -1);
            order.add(new QuotaEntity(
                    parts[0].equals("-") ? null : parts[0], parts[1].equals("-") ? null : parts[1], null));
        }
        for (int first = 0; first < order.size(); first++) {
            QuotaTable table = new QuotaTable(order.stream()
                    .skip(first)
                    .collect(Collectors.toMap(entity -> entity, entity -> Map.of(Quota.PRODUCER_BYTE_RATE, 1.0))));
            QuotaEntity expected = order.get(first);
            assertThat(table.ruleFor(Quota.PRODUCER_BYTE_RATE, "ann", "app"))
                    .extracting("setFor", "sharedBy")
                    .containsExactly(
                            expected,
                            new QuotaEntity(
                                    expected.user() == null ? null : "ann",
                                    expected.clientId() == null ? null : "app",
                                    null));
            assertThat(table.ruleFor(Quota.CONSUMER_BYTE_RATE, "ann", "app")).isNull();
        }
    }

    @Test
    void quotasAreStoredFilteredAndLifted() throws Exception {
        for (String entity : List.of("user=ann", "user=", "user=ann client-id=app", "client-id=app")) {
            set(entity, PRODUCE, 1e6);
        }
        set("ip=::1", "connection_creation_rate", 5.0);
        set("client-id=app", PRODUCE, null);
        broker.restart();
        assertThat(found(ClientQuotaFilter.all())).hasSize(4).contains(entity("ip=0:0:0:0:0:0:0:1"));
        assertThat(found(ClientQuotaFilter.contains(List.of(ClientQuotaFilterComponent.ofEntity("user", "ann")))))
                .containsOnly(entity("user=ann"), entity("user=ann client-id=app"));
        assertThat(found(ClientQuotaFilter.containsOnly(List.of(ClientQuotaFilterComponent.ofEntityType("user")))))
                .containsOnly(entity("user=ann"), entity("user="));
        assertThat(found(ClientQuotaFilter.contains(List.of(ClientQuotaFilterComponent.ofDefaultEntity("user")))))
                .containsOnly(entity("user="));
    }

    @ParameterizedTest
    @CsvSource({
        "user=ann, producer_byte_rate, 0",
        "user=ann, producer_byte_rate, 1.5",
        "user=ann, request_percentage, NaN",
        "user=ann, connection_creation_rate, 1",
        "user=ann, controller_mutation_rate, 1",
        "ip=example.org, connection_creation_rate, 1",
        "ip=10.0.0.1, producer_byte_rate, 1",
        "user=ann ip=10.0.0.1, connection_creation_rate, 1",
        "group=g, producer_byte_rate, 1"
    })
    void whatCannotBeEnforcedIsRefused(String entity, String quota, double limit) {
        assertThatThrownBy(() -> set(entity, quota, limit)).hasCauseInstanceOf(InvalidRequestException.class);
    }

    @Test
    void aProducerThatWaitsAsToldGetsItsQuota() throws Exception {
        set("user=", PRODUCE, 100_000.0);
        long began = clock.monotonicMs();
        long bytes = 0;
        try (WireClient client = broker.raw()) {
            for (; clock.monotonicMs() - began < 30_000; bytes += TEN_KB.length()) {
                clock.advance(produce(client));
            }
        }
        assertThat(bytes).isBetween(2_900_000L, 3_150_000L);
    }

    @Test
    void oneThatDoesNotWaitIsMutedEvenOnANewConnectionAndOthersAreNot() throws Exception {
        set("user=ANONYMOUS client-id=", PRODUCE, 100.0);
        try (WireClient noisy = broker.raw();
                WireClient again = broker.raw();
                var other = broker.producer("client.id=other")) {
            assertThat(produce(noisy)).isBetween(99_000, 102_000);
            noisy.send(new MetadataRequestData(), 12);

            again.send(Requests.produce("t", 0, 1, Requests.batch("late")), Requests.BY_NAME);
            assertThat(other.send(new ProducerRecord<>("t", "at once")).get().offset())
                    .isEqualTo(1);
            clock.advance(2000);
            await().untilAsserted(() -> assertThat(
                            new WebClient(broker).get("/api/clients").each("clients", "throttledBy"))
                    .contains(PRODUCE));
            assertThat(noisy.hasReply() || again.hasReply()).isFalse();

            set("user=ANONYMOUS client-id=", PRODUCE, null);
            clock.advance(1000);
            assertThat(noisy.<MetadataResponseData>receive().throttleTimeMs()).isZero();
            assertThat(Requests.resultOf(again.receive()).baseOffset()).isEqualTo(2);
        }
    }

    @Test
    void aConsumerGetsASecondsWorthAtATime() throws Exception {
        try (WireClient client = broker.raw()) {
            IntStream.range(0, 40).forEach(i -> produce(client));
            set("client-id=", "consumer_byte_rate", 51_000.0);
            long began = clock.monotonicMs();
            for (int offset = 0; offset < 40; offset += 5) {
                FetchResponseData reply = client.call(Requests.fetch("t", offset), Requests.BY_NAME);
                assertThat(Requests.values(Requests.partitionOf(reply, 0))).hasSize(5);
                clock.advance(reply.throttleTimeMs());
            }
            assertThat(clock.monotonicMs() - began).isBetween(6800L, 7000L);
        }
    }

    @Test
    void requestTimeIsCounted() throws Exception {
        try (WireClient client = broker.raw()) {
            set("user=ANONYMOUS", "request_percentage", 0.000001);
            client.call(new MetadataRequestData(), 12);
            assertThat(client.<MetadataResponseData>call(new MetadataRequestData(), 12)
                            .throttleTimeMs())
                    .isEqualTo(1000);
        }
    }

    @Test
    void connectionsPastTheRateWaitAndThenAreClosed() throws Exception {
        set("ip=", "connection_creation_rate", 1.0);
        try (WireClient first = broker.raw()) {
            first.call(new MetadataRequestData(), 12);
            try (WireClient second = broker.raw()) {
                await().until(() -> new WebClient(broker)
                        .get("/api/clients")
                        .each("clients", "throttledMs")
                        .contains(1000));
                second.send(new MetadataRequestData(), 12);
                try (WireClient third = broker.raw()) {
                    assertThat(third.isClosedByBroker()).isTrue();
                }
                assertThat(second.hasReply()).isFalse();
                clock.advance(1000);
                assertThat(second.<MetadataResponseData>receive().brokers()).hasSize(1);
            }
        }
    }

    @Test
    void clientsThatMemoryHasNoEntryForShareOneDebt() {
        QuotaTable table =
                new QuotaTable(Map.of(new QuotaEntity(null, "", null), Map.of(Quota.PRODUCER_BYTE_RATE, 1.0)));
        MemoryBudget memory = new MemoryBudget(1 << 20, clock);
        Quotas quotas = new Quotas(() -> table, memory, clock);
        long before = memory.freeBytes();
        assertThat(IntStream.range(0, 20_000)
                        .mapToLong(id -> quotas.charge(table.ruleFor(Quota.PRODUCER_BYTE_RATE, "ann", "app" + id), 1))
                        .max()
                        .orElseThrow())
                .isGreaterThan(1_000_000);
        clock.advance(1000);
        quotas.sweep();
        assertThat(memory.freeBytes()).isEqualTo(before);
    }

    @Test
    void theListOfClientsSaysWhoUsesATopic() throws Exception {
        broker.createTopic("other", 1);
        try (var producer = broker.producer("client.id=writer");
                var consumer = broker.consumer("client.id=reader");
                WireClient failing = broker.raw()) {
            producer.send(new ProducerRecord<>("t", TEN_KB)).get();
            producer.send(new ProducerRecord<>("other", "")).get();
            consumer.assign(List.of(new TopicPartition("t", 0)));
            await().until(() -> !consumer.poll(Duration.ofMillis(10)).isEmpty());
            Requests.append(failing, "absent", Requests.batch("x"));
            clock.advance(1000);
            WebClient web = new WebClient(broker);
            await().untilAsserted(() -> assertThat((int)
                            web.get("/api/clients?topic=t&sort=bytesInRate").at("clients.0.bytesInRate"))
                    .isBetween(10_000, 11_000));
            WebClient.Reply reply = web.get("/api/clients?topic=t");
            assertThat(reply.each("clients", "clientId")).containsExactly("reader", "writer");
            assertThat(reply.each("clients", "reads")).containsExactly(List.of("t"), List.of());
            assertThat(reply.each("clients", "writes")).containsExactly(List.of(), List.of("t", "other"));
            assertThat(reply.body())
                    .contains("\"software\":\"apache-kafka-java\"", "\"user\":\"ANONYMOUS\"", "\"ageMs\":1000");
            assertThat(web.get("/api/clients").body()).contains("UNKNOWN_TOPIC_OR_PARTITION");
        }
    }

    @Test
    void theRequestsOfMutedConnectionsStayInTheirSockets() throws Exception {
        broker.restart("queued.max.request.bytes=1000000");
        admin = broker.admin();
        set("user=ANONYMOUS client-id=", PRODUCE, 100.0);
        List<WireClient> noisy = Stream.generate(broker::raw).limit(30).toList();
        try (var other = broker.producer("client.id=other")) {
            produce(noisy.get(0));
            for (WireClient client : noisy.subList(1, noisy.size())) {
                client.call(new MetadataRequestData(), 12);
                client.send(Requests.produce("t", 0, 1, Requests.batch(TEN_KB.repeat(8))), Requests.BY_NAME);
            }
            await().until(() -> new WebClient(broker)
                            .get("/api/clients").each("clients", "throttledMs").stream()
                                    .filter(ms -> !ms.equals(0))
                                    .count()
                    == noisy.size());
            assertThat(other.send(new ProducerRecord<>("t", TEN_KB.repeat(90)))
                            .get()
                            .offset())
                    .isEqualTo(1);
            clock.advance(20_000);
            for (WireClient client : noisy.subList(1, noisy.size())) {
                assertThat(client.<ProduceResponseData>receive().throttleTimeMs())
                        .isEqualTo(300_000);
            }
        } finally {
            noisy.forEach(WireClient::close);
        }
    }
}
