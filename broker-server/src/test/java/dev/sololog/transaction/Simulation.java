package dev.sololog.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.broker.Machine;
import dev.sololog.broker.Services;
import dev.sololog.config.BrokerConfig;
import dev.sololog.group.FetchedOffset;
import dev.sololog.group.MemberRef;
import dev.sololog.group.TopicRef;
import dev.sololog.metadata.NewTopic;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.security.Caller;
import dev.sololog.storage.disk.FakeDisk;
import dev.sololog.storage.folder.DataFolder;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogReader;
import dev.sololog.storage.log.Slice;
import dev.sololog.storage.log.StoreConfig;
import dev.sololog.storage.segment.AbortedTransaction;
import dev.sololog.storage.time.FakeClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A whole broker without sockets, on one thread, a fake disk and a fake clock. It has a topic "t" of three partitions. */
final class Simulation {
    static final Caller CALLER = new Caller(Caller.ANONYMOUS, InetAddress.getLoopbackAddress(), "PLAINTEXT", "test");
    static final int PARTITIONS = 3;
    static final int TIMEOUT_MS = 60_000;
    static final MemberRef GROUP = MemberRef.outsider("g");
    static final TopicRef INPUT = TopicRef.named("input");

    final FakeDisk disk;
    final FakeClock clock = new FakeClock();
    Services services;
    int syncRounds;

    private final Machine machine;
    private final BrokerConfig config;

    Simulation(long seed, String... settings) {
        disk = new FakeDisk(seed);
        // With odd seeds each log syncs its own files, so one round is not one write.
        int largeAppendBytes = seed % 2 == 0 ? 4096 : 1;
        machine = new Machine(
                disk,
                clock,
                new Random(seed),
                new StoreConfig.Sizes(largeAppendBytes, 16 << 10, 1 << 20, 1 << 20, 16 << 10));
        Map<String, String> all = new HashMap<>(Map.of("log.dirs", "/data"));
        Stream.of(settings).map(setting -> setting.split("=")).forEach(pair -> all.put(pair[0], pair[1]));
        config = BrokerConfig.of(all);
        start();
        createTopic("t", PARTITIONS, Map.of());
        createTopic("input", 1, Map.of());
    }

    void start() {
        clock.dropTimers();
        disk.restart();
        try {
            DataFolder folder = DataFolder.open(disk, config.dataFolder(), () -> new DataFolder.Identity("cluster", 0));
            services = Services.recover(folder, config, machine, Runnable::run, Runnable::run);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void cutPowerAndStart() {
        disk.cutPower();
        start();
    }

    void createTopic(String name, int partitions, Map<String, String> settings) {
        finish(services.topicAdmin().create(CALLER, new NewTopic(name, partitions, 1, List.of(), settings), false));
    }

    void deleteTopic(String name) {
        finish(services.topicAdmin().delete(CALLER, name));
    }

    void sync() {
        syncRounds++;
        services.store().syncStep();
    }

    /** Moves the clock, and lets what that starts run its course. */
    void pass(long ms) {
        clock.advance(ms);
        IntStream.range(0, 4).forEach(round -> sync());
    }

    <T> T finish(CompletableFuture<T> future) {
        for (int round = 0; round < 100 && !future.isDone(); round++) {
            sync();
        }
        assertThat(future).isDone();
        try {
            return future.join();
        } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    ErrorCode outcome(CompletableFuture<?> future) {
        try {
            finish(future);
            return ErrorCode.NONE;
        } catch (ApiException e) {
            return e.error();
        }
    }

    Log log(int partition) {
        return services.topics().require("t").log(partition);
    }

    String state(String id) {
        return finish(services.transactionAdmin().describe(CALLER, id)).transactionState();
    }

    FetchedOffset offset() {
        return finish(services.groups().fetchOffsets(CALLER, GROUP, Map.of(INPUT, Set.of(0)), true))
                .get(INPUT)
                .get(0);
    }

    /** What a read_committed consumer would deliver. */
    List<String> committed(int partition) {
        List<String> values = new ArrayList<>();
        for (long offset = 0; offset < log(partition).offsets().stable(); ) {
            try {
                LogReader.Read read = log(partition).reader().read(new LogReader.Query(offset, 1, true, true));
                try (Slice slice = read.slice()) {
                    RecordBatch batch = RecordBatch.at(slice.copy(), 0);
                    offset = batch.nextOffset();
                    if (!batch.isControl() && read.aborted().stream().noneMatch(aborted -> holds(aborted, batch))) {
                        values.addAll(values(batch));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return values;
    }

    private static boolean holds(AbortedTransaction aborted, RecordBatch batch) {
        return aborted.producerId() == batch.producerId()
                && aborted.firstOffset() <= batch.baseOffset()
                && batch.baseOffset() < aborted.markerOffset();
    }

    private static List<String> values(RecordBatch batch) {
        List<String> values = new ArrayList<>();
        try (RecordCursor records = batch.records()) {
            while (records.next()) {
                values.add(UTF_8.decode(records.value()).toString());
            }
        }
        return values;
    }
}
