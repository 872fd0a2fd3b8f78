package dev.sololog.storage.cleaner;

import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.Loop;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** Retention and compaction, each on its own thread so that the first never waits behind the second. */
public final class Cleaner implements AutoCloseable {
    private final Retention retention;
    private final Compaction compaction;
    private final Throttle throttle;
    private final Loop retentionLoop;
    private final Loop compactionLoop;

    public Cleaner(LogStore store, CleanerConfig config, Clock clock, RandomGenerator random) {
        throttle = new Throttle(config.maxBytesPerSecond(), clock);
        retention = new Retention(store, config.retentionCheckMs(), clock);
        compaction = new Compaction(store, config, clock, throttle, random);
        retentionLoop = new Loop("sololog-retention", clock, this::retentionStep);
        compactionLoop = new Loop("sololog-compaction", clock, this::compactionStep);
    }

    public void start() {
        retentionLoop.start();
        compactionLoop.start();
    }

    /** Applies retention to all logs if that is due, and returns how long the next step may be put off. */
    public long retentionStep() {
        return retention.step();
    }

    /** Compacts the log that needs it most, and returns how long the next step may be put off. */
    public long compactionStep() {
        return compaction.step();
    }

    /** Has retention look at all logs now, as after a change of settings. */
    public void checkSoon() {
        retention.makeDue();
        retentionLoop.wake();
        compactionLoop.wake();
    }

    /** The logs whose last cleaning failed, with the reason. */
    public Map<String, String> failures() {
        Map<String, String> failures = new TreeMap<>(retention.failures().byName());
        failures.putAll(compaction.failures().byName());
        return failures;
    }

    @Override
    public void close() {
        throttle.abort();
        compactionLoop.close();
        retentionLoop.close();
    }
}
