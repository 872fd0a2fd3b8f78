package dev.sololog.storage.cleaner;

import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogConfig;
import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.log.Offsets;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * The part of a log that may be compacted now: its oldest segments, as far as they are closed, stable and old enough.
 *
 * @param policy the settings that it was made under
 * @param firstDirtyOffset records from here on have not yet displaced older ones of their key
 */
record CompactionPlan(
        Log log, LogConfig.Cleanup policy, List<Source> sources, long firstDirtyOffset, double dirtyRatio) {
    /** A segment to compact. */
    record Source(Segment segment, SegmentSummary summary) {}

    long startOffset() {
        return sources.get(0).summary().baseOffset();
    }

    long endOffset() {
        return sources.get(sources.size() - 1).summary().nextOffset();
    }

    /** A pass may wait and run for hours, and must not delete what newer settings would keep. */
    void requireCurrent() throws OvertakenException {
        if (!policy.compact() || !policy.equals(log.config().cleanup())) {
            throw new OvertakenException("The settings of " + log.name() + " have changed");
        }
    }

    void carryOut(LogStore store, long keyTableBytes, Throttle throttle, long wallMs, RandomGenerator random)
            throws IOException {
        // Or recovery could replay the journal onto a compacted file, or bring back values below the start that
        // would outlive their tombstones.
        if (endOffset() > log.sync().checkpointedSegment()
                || startOffset() > log.sync().checkpointedStartOffset()) {
            store.checkpoint();
        }
        new CompactionPass(this, new KeyOffsets(keyTableBytes, random), throttle, wallMs).run();
    }

    static Optional<CompactionPlan> ifDue(Log log, long wallMs) throws IOException {
        LogConfig.Cleanup policy = log.config().cleanup();
        return plan(log, wallMs, policy.minCompactionLagMs(), policy.minDirtyRatio());
    }

    /** Whatever the topic's lag and ratio say. */
    static Optional<CompactionPlan> ifDirty(Log log, long wallMs) throws IOException {
        return plan(log, wallMs, 0, 0);
    }

    static Optional<CompactionPlan> plan(Log log, long wallMs, long minLagMs, double minDirtyRatio) throws IOException {
        LogConfig.Cleanup policy = log.config().cleanup();
        List<Source> sources = cleanable(log, wallMs, minLagMs);
        long firstDirtyOffset = -1;
        long dirtyBytes = 0;
        long totalBytes = 0;
        boolean overdue = false;
        for (Source source : sources) {
            SegmentSummary summary = source.summary();
            SegmentSummary.Compaction done = summary.compaction();
            totalBytes += summary.sizeBytes();
            overdue |= done.deleteHorizonMs() <= wallMs;
            if (firstDirtyOffset < 0 && done.cleanedOffset() < summary.nextOffset()) {
                firstDirtyOffset = Math.max(summary.baseOffset(), done.cleanedOffset());
                overdue |= wallMs - summary.arrivals().firstMs() >= policy.maxCompactionLagMs();
            }
            dirtyBytes += firstDirtyOffset < 0 ? 0 : summary.sizeBytes();
        }
        double dirtyRatio = (double) dirtyBytes / Math.max(1, totalBytes);
        if (!overdue && (dirtyBytes == 0 || dirtyRatio < minDirtyRatio)) {
            return Optional.empty();
        }
        long endOffset = sources.get(sources.size() - 1).summary().nextOffset();
        return Optional.of(new CompactionPlan(
                log, policy, sources, firstDirtyOffset < 0 ? endOffset : firstDirtyOffset, dirtyRatio));
    }

    private static List<Source> cleanable(Log log, long wallMs, long minLagMs) throws IOException {
        Offsets offsets = log.offsets();
        List<Segment> segments = log.segments().from(offsets.start());
        List<Source> sources = new ArrayList<>();
        for (Segment segment : segments.subList(0, segments.size() - 1)) {
            SegmentSummary summary = log.reader().summary(segment);
            if (summary.nextOffset() > offsets.stable() || (minLagMs > 0 && wallMs - summary.newestMs() < minLagMs)) {
                break;
            }
            sources.add(new Source(segment, summary));
        }
        return sources;
    }
}
