package dev.sololog.system.bench.lab;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much work the rows do.
 *
 * @param time of a timed measurement, and of the warm-up before it
 * @param scale from 0 to 1; multiplies amounts of data and of partitions
 * @param runtimeTarball the one with a Java of its own, if that is to be measured
 */
public record Plan(
        Duration time,
        double scale,
        List<String> solologJvmOptions,
        @Nullable Path runtimeTarball) {
    public static final long GB = 1_000_000_000;

    /** The most that one timed phase writes. No more than two are on disk at once. */
    public static final long PHASE_BYTES = 4 * GB;

    public long scaled(long amount) {
        return Math.max(1, Math.round(amount * scale));
    }

    public int scaled(int amount) {
        return (int) scaled((long) amount);
    }

    /** Of a broker that has just started. However short the rows are, Kafka needs this long to get compiled. */
    public Duration firstWarmUp() {
        return Duration.ofMillis(Math.max(2 * time.toMillis(), scaled(16_000)));
    }

    public long phaseBytes() {
        return scaled(PHASE_BYTES);
    }

    /** The growth row's log of 10 GB is the largest thing kept. */
    public long diskBytes() {
        return GB + scaled(11 * GB);
    }
}
