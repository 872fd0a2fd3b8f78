package dev.sololog.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.broker.Machine;
import dev.sololog.broker.Services;
import dev.sololog.config.BrokerConfig;
import dev.sololog.metadata.NewTopic;
import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.Header;
import dev.sololog.protocol.record.Marker;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.security.Caller;
import dev.sololog.storage.disk.FakeDisk;
import dev.sololog.storage.folder.DataFolder;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.StoreConfig;
import dev.sololog.storage.producer.ProducerState;
import dev.sololog.storage.time.FakeClock;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Cuts the power at random file operations while records wait and are delivered, on one thread. */
class DeliveryPowerCutTest {
    private static final Caller CALLER =
            new Caller(Caller.ANONYMOUS, InetAddress.getLoopbackAddress(), "PLAINTEXT", "test");
    private static final StoreConfig.Sizes SIZES = new StoreConfig.Sizes(300, 4000, 8000, 1 << 20, 4096);

    private final FakeClock clock = new FakeClock();
    private final Map<String, Long> dueByValue = new HashMap<>();
    private final Set<String> owed = new HashSet<>();
    private final Set<String> aborted = new HashSet<>();
    private Random random;
    private FakeDisk disk;
    private BrokerConfig config;
    private Services services;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("sololog.seeds", 100));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void eachCommittedRecordIsDeliveredOnceAndNeverEarly(int seed) throws IOException {
        random = new Random(seed);
        disk = new FakeDisk(seed);
        config = BrokerConfig.of(Map.of(
                "log.dirs",
                "/data",
                "log.segment.bytes",
                "1024",
                "log.retention.check.interval.ms",
                "100",
                "log.durability",
                seed % 2 == 0 ? "sync" : "relaxed"));
        recover();
        create("later", Map.of("schedule.target.topic", "now", "retention.ms", "1"));
        create("now", Map.of("retention.ms", "-1"));
        for (int life = 0; life < 6; life++) {
            disk.cutPowerAfter(random.nextInt(600));
            try {
                while (!disk.isDown()) {
                    step();
                }
            } catch (IOException | RuntimeException e) {
                assertThat(disk.isDown()).as("failed with the power on: %s", e).isTrue();
            }
            clock.jumpWall(random.nextBoolean() ? 0 : Duration.ofDays(2).toMillis());
            recover();
        }
        clock.advance(10_000);

        assertThat(delivered()).doesNotHaveDuplicates().containsAll(owed).noneMatch(aborted::contains);
    }

    private void recover() throws IOException {
        disk.restart();
        clock.dropTimers();
        DataFolder folder = DataFolder.open(disk, config.dataFolder(), () -> new DataFolder.Identity("cluster", 0));
        services =
                Services.recover(folder, config, new Machine(disk, clock, random, SIZES), Runnable::run, Runnable::run);
    }

    private void create(String name, Map<String, String> settings) {
        services.topicAdmin()
                .create(CALLER, new NewTopic(name, 3, 1, List.of(), settings), false)
                .join();
    }

    private void step() throws IOException {
        switch (random.nextInt(8)) {
            case 0, 1, 2 -> append();
            case 3, 4, 5 -> services.scheduler().step();
            case 6 -> services.store().backgroundStep();
            default -> services.cleaner().retentionStep();
        }
        clock.advance(random.nextInt(200));
    }

    private void append() throws IOException {
        Log log = services.topics().require("later").log(random.nextInt(3));
        boolean transactional = random.nextInt(4) == 0;
        long producerId = 1_000_000 + dueByValue.size();
        BatchBuilder builder = transactional
                ? new BatchBuilder().producer(producerId, (short) 0, 0).transactional()
                : new BatchBuilder();
        List<String> values = new ArrayList<>();
        for (int left = random.nextInt(5); left >= 0; left--) {
            String value = "v" + dueByValue.size();
            long dueMs = clock.wallMs() + random.nextInt(-1000, 3000);
            dueByValue.put(value, dueMs);
            values.add(value);
            builder.add(
                    clock.wallMs(),
                    value.getBytes(UTF_8),
                    value.getBytes(UTF_8),
                    List.of(new Header("deliver-at", String.valueOf(dueMs).getBytes(UTF_8))));
        }
        Marker outcome = transactional && random.nextBoolean() ? Marker.ABORT : Marker.COMMIT;
        if (outcome == Marker.ABORT) {
            aborted.addAll(values);
        }
        log.append(builder.build());
        if (transactional) {
            log.append(outcome.toBatch(producerId, (short) 0, clock.wallMs()));
        }
        log.sync().syncNow();
        if (outcome == Marker.COMMIT) {
            owed.addAll(values);
        }
    }

    private List<String> delivered() throws IOException {
        // No coordinator knows this test's transactions, so it ends those that a cut left open.
        for (Log log : services.topics().require("later").logs()) {
            log.producers().stream()
                    .filter(ProducerState::isInTransaction)
                    .forEach(open -> log.append(Marker.ABORT.toBatch(open.id(), open.epoch(), 0)));
            log.sync().syncNow();
        }
        while (services.scheduler().step() == 0) {
            clock.advance(1);
        }
        List<String> values = new ArrayList<>();
        for (Log log : services.topics().require("now").logs()) {
            log.reader().scan(0, log.offsets().end(), scanner -> {
                try (RecordCursor records = scanner.batch().records()) {
                    while (records.next()) {
                        String value = UTF_8.decode(records.value()).toString();
                        assertThat(records.timestamp()).isGreaterThanOrEqualTo(dueByValue.get(value));
                        values.add(value);
                    }
                }
                return true;
            });
        }
        return values;
    }
}
