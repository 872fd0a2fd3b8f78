package dev.sololog.storage.cleaner;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.storage.cleaner.CompactionPlan.Source;
import dev.sololog.storage.log.AbortedRanges;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.segment.SegmentSummary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One compaction of one log. It first notes the last offset of each key in the dirty part, as far as memory allows, and
 * then rewrites the segments up to there. It goes oldest first, so wherever a crash stops it, no tombstone has gone
 * before the values that it deletes.
 */
final class CompactionPass {
    private static final Logger LOG = LoggerFactory.getLogger(CompactionPass.class);

    private final CompactionPlan plan;
    private final Log log;
    private final KeyOffsets keys;
    private final Throttle throttle;
    private final long wallMs;
    /** The keys of all records below this are noted. */
    private long notedOffset;

    CompactionPass(CompactionPlan plan, KeyOffsets keys, Throttle throttle, long wallMs) {
        this.plan = plan;
        this.log = plan.log();
        this.keys = keys;
        this.throttle = throttle;
        this.wallMs = wallMs;
        this.notedOffset = plan.endOffset();
    }

    void run() throws IOException {
        AbortedRanges aborted = new AbortedRanges(log.reader());
        log.reader().scan(plan.firstDirtyOffset(), plan.endOffset(), scanner -> {
            throttle.spend(scanner.header().sizeInBytes());
            return scanner.header().isControl()
                    || aborted.contains(scanner.header())
                    || scanner.withBatch(this::noteKeys);
        });
        keys.listRange(plan.firstDirtyOffset(), notedOffset);
        List<Source> sources = plan.sources().stream()
                .filter(source -> source.summary().baseOffset() < notedOffset)
                .toList();
        long endOffset = sources.get(sources.size() - 1).summary().nextOffset();
        BatchSieve sieve = new BatchSieve(keys, aborted, notedOffset, endOffset, wallMs, plan.policy());
        long bytesAfter = 0;
        for (List<Source> group : groups(sources)) {
            bytesAfter += rewrite(group, sieve);
        }
        LOG.info(
                "Compacted {} up to offset {}, from {} to {} bytes",
                log.name(),
                notedOffset,
                sources.stream()
                        .mapToLong(source -> source.summary().sizeBytes())
                        .sum(),
                bytesAfter);
    }

    private boolean noteKeys(RecordBatch batch) {
        try (RecordCursor records = batch.keys()) {
            while (records.next()) {
                ByteBuffer key = records.key();
                if (key != null && records.offset() >= plan.firstDirtyOffset() && !keys.put(key, records.offset())) {
                    notedOffset = records.offset();
                    return false;
                }
            }
        }
        return true;
    }

    /** Neighbours that fit one segment even uncompacted become one. */
    private List<List<Source>> groups(List<Source> sources) {
        List<List<Source>> groups = new ArrayList<>();
        int first = 0;
        long bytes = sources.get(0).summary().sizeBytes();
        for (int i = 1; i < sources.size(); i++) {
            SegmentSummary next = sources.get(i).summary();
            bytes += next.sizeBytes();
            if (bytes > log.config().rolling().segmentBytes()
                    || next.nextOffset() - sources.get(first).summary().baseOffset() > Integer.MAX_VALUE) {
                groups.add(sources.subList(first, i));
                first = i;
                bytes = next.sizeBytes();
            }
        }
        groups.add(sources.subList(first, sources.size()));
        return groups;
    }

    private long rewrite(List<Source> group, BatchSieve sieve) throws IOException {
        SegmentSummary first = group.get(0).summary();
        SegmentSummary last = group.get(group.size() - 1).summary();
        try (SegmentCopy copy = new SegmentCopy(log, first.baseOffset())) {
            log.reader().scan(first.baseOffset(), last.nextOffset(), scanner -> {
                int keptBytes = scanner.withBatch(batch -> keep(sieve.sift(batch), copy));
                throttle.spend((long) scanner.header().sizeInBytes() + keptBytes);
                return true;
            });
            plan.requireCurrent();
            copy.replace(
                    group.stream().map(Source::segment).toList(),
                    last.nextOffset(),
                    new SegmentSummary.Arrivals(
                            first.arrivals().firstMs(), last.arrivals().lastMs()),
                    new SegmentSummary.Compaction(
                            true, Math.min(notedOffset, last.nextOffset()), sieve.takeNextHorizonMs()));
            return copy.sizeBytes();
        }
    }

    private static int keep(@Nullable RecordBatch batch, SegmentCopy copy) throws IOException {
        if (batch == null) {
            return 0;
        }
        copy.add(batch);
        return batch.sizeInBytes();
    }
}
