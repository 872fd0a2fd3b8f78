package dev.sololog.storage.time;

/**
 * Counts durations in fixed buckets, with no allocation. One thread writes at a time. Any may read, without a lock, and
 * sees counts that are at worst a moment old.
 */
public final class Latencies {
    /** The last bucket has no bound. */
    public static final int BUCKETS = 18;

    private static final long[] BOUNDS_US = {
        100,
        250,
        500,
        1000,
        2500,
        5000,
        10_000,
        25_000,
        50_000,
        100_000,
        250_000,
        500_000,
        1_000_000,
        2_500_000,
        5_000_000,
        10_000_000,
        30_000_000
    };

    private final long[] counts = new long[BUCKETS];
    private long sumUs;

    public static double upperBoundSeconds(int bucket) {
        return bucket < BOUNDS_US.length ? BOUNDS_US[bucket] / 1e6 : Double.POSITIVE_INFINITY;
    }

    public void record(long nanos) {
        long us = nanos / 1000;
        int bucket = 0;
        while (bucket < BOUNDS_US.length && us > BOUNDS_US[bucket]) {
            bucket++;
        }
        counts[bucket]++;
        sumUs += us;
    }

    public void add(Latencies other) {
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            counts[bucket] += other.counts[bucket];
        }
        sumUs += other.sumUs;
    }

    public long count(int bucket) {
        return counts[bucket];
    }

    public double sumSeconds() {
        return sumUs / 1e6;
    }
}
