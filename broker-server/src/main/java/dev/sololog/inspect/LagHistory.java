package dev.sololog.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.sololog.group.GroupSummary;
import dev.sololog.metadata.Topics;
import dev.sololog.monitor.Lag;
import dev.sololog.storage.log.LogId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Recent lags of each group in each partition, as far as there is room. Guarded by its monitor. */
final class LagHistory {
    private static final int MAX_POINTS = 100;
    private static final int MAX_SERIES = 10_000;

    private record Key(String group, LogId log) {}

    private final long[] timesMs = new long[MAX_POINTS];
    private Map<Key, float[]> series = new HashMap<>();
    private int points;

    /** Lags at some times, oldest first. A lag is null where it is not known. */
    record Table(List<Long> timesMs, List<float[]> rows) {
        List<@Nullable Long> row(int index) {
            return sumOf(rows.subList(index, index + 1));
        }

        List<@Nullable Long> total() {
            return sumOf(rows);
        }

        /** A partition adds nothing before its first commit, but one that there was no room for spoils the sum. */
        private List<@Nullable Long> sumOf(List<float[]> some) {
            boolean complete = some.stream().allMatch(row -> row.length > 0);
            List<@Nullable Long> sums = new ArrayList<>();
            for (int i = MAX_POINTS - timesMs.size(); i < MAX_POINTS; i++) {
                Long sum = null;
                for (float[] row : some) {
                    if (complete && !Float.isNaN(row[i])) {
                        sum = requireNonNullElse(sum, 0L) + (long) row[i];
                    }
                }
                sums.add(sum);
            }
            return sums;
        }
    }

    synchronized void add(long wallMs, List<GroupSummary> groups, Topics topics) {
        System.arraycopy(timesMs, 1, timesMs, 0, MAX_POINTS - 1);
        timesMs[MAX_POINTS - 1] = wallMs;
        points = Math.min(MAX_POINTS, points + 1);
        Map<Key, float[]> current = new HashMap<>();
        for (GroupSummary group : groups) {
            for (Lag lag : Lag.of(group, topics)) {
                if (current.size() < MAX_SERIES) {
                    Key key = new Key(group.id(), lag.log().id());
                    float[] row = series.computeIfAbsent(key, unseen -> unknownRow());
                    System.arraycopy(row, 1, row, 0, MAX_POINTS - 1);
                    row[MAX_POINTS - 1] = (float) lag.records();
                    current.put(key, row);
                }
            }
        }
        series = current;
    }

    private static float[] unknownRow() {
        float[] row = new float[MAX_POINTS];
        Arrays.fill(row, Float.NaN);
        return row;
    }

    /** One row for each lag, in order. */
    synchronized Table of(String group, List<Lag> lags) {
        float[] ifMissing = series.size() < MAX_SERIES ? unknownRow() : new float[0];
        return new Table(
                LongStream.of(timesMs).skip(MAX_POINTS - points).boxed().toList(),
                lags.stream()
                        .map(lag -> series.getOrDefault(new Key(group, lag.log().id()), ifMissing)
                                .clone())
                        .toList());
    }

    synchronized void clear() {
        series = new HashMap<>();
        points = 0;
    }
}
