package dev.sololog.tools.perf;

import java.util.Arrays;
import java.util.Locale;

/** Counts every acknowledged record since it was made, with latencies to the millisecond. Not thread-safe. */
final class Tally {
    private static final int MAX_LATENCY_MS = 1 << 20;

    private final long startNanos = System.nanoTime();
    private long[] countByLatencyMs = new long[1024];
    private long records;
    private long bytes;
    private double latencySumMs;
    private double maxLatencyMs;

    void add(int recordBytes, long latencyNanos) {
        double latencyMs = latencyNanos / 1e6;
        int slot = (int) Math.min(latencyMs, MAX_LATENCY_MS);
        if (slot >= countByLatencyMs.length) {
            countByLatencyMs = Arrays.copyOf(countByLatencyMs, slot * 2);
        }
        countByLatencyMs[slot]++;
        records++;
        bytes += recordBytes;
        latencySumMs += latencyMs;
        maxLatencyMs = Math.max(maxLatencyMs, latencyMs);
    }

    long records() {
        return records;
    }

    String brief() {
        return figures(
                "%d %s sent, %.1f records/sec (%.2f MB/sec), %.1f ms avg latency, %.1f ms max latency.", "records");
    }

    String full(String noun) {
        return figures("%d %s sent, %f records/sec (%.2f MB/sec), %.2f ms avg latency, %.2f ms max latency, ", noun)
                + percentileMs(0.5) + " ms 50th, " + percentileMs(0.95) + " ms 95th, "
                + percentileMs(0.99) + " ms 99th, " + percentileMs(0.999) + " ms 99.9th.";
    }

    private String figures(String layout, String noun) {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        double averageMs = latencySumMs / Math.max(1, records);
        return String.format(
                Locale.ROOT,
                layout,
                records,
                noun,
                records / seconds,
                bytes / seconds / (1 << 20),
                averageMs,
                maxLatencyMs);
    }

    int percentileMs(double fraction) {
        long remaining = (long) Math.ceil(records * fraction);
        int slot = 0;
        while (remaining > countByLatencyMs[slot]) {
            remaining -= countByLatencyMs[slot++];
        }
        return slot;
    }
}
