package dev.sololog.storage.log;

import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.storage.segment.SegmentSwap;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Removes and replaces a log's closed segments, for retention and for compaction. This monitor keeps the two apart,
 * and is held only for renames and directory syncs.
 */
public final class LogPruner {
    private record Unfinished(SegmentSwap swap, Segment copy, List<Long> replaced) {}

    private final Log log;

    /** Segments that have left the log, but whose files have yet to. */
    private final Queue<Long> unrenamed = new ConcurrentLinkedQueue<>();

    private @Nullable Unfinished unfinished;

    LogPruner(Log log) {
        this.log = log;
    }

    /** Whether the start has moved past a segment, which a checkpoint and {@link #dropBelowStart} would then remove. */
    public boolean hasSegmentsBelowStart() {
        List<Segment> all = log.segments().all();
        return !unrenamed.isEmpty()
                || (all.size() > 1 && all.get(1).baseOffset() <= log.offsets().start());
    }

    /** Renames the segments that are durably below the start to {@code .deleted}, and reports each new name. */
    public synchronized void dropBelowStart(Consumer<String> onRenamed) throws IOException {
        finishSwap();
        long limit = Math.min(log.sync().checkpointedStartOffset(), log.sync().checkpointedSegment());
        List<Segment> all = log.segments().all();
        int kept = 0;
        while (kept + 1 < all.size() && all.get(kept + 1).baseOffset() <= limit) {
            kept++;
        }
        if (kept > 0) {
            takeOut(all.subList(0, kept), List.of());
            log.forgetEpochsBefore(all.get(kept).baseOffset());
            all.subList(0, kept).forEach(segment -> unrenamed.add(segment.baseOffset()));
        }
        while (!unrenamed.isEmpty()) {
            String name = SegmentFile.LOG.nameFor(unrenamed.element());
            log.home().deleteDerived(unrenamed.element());
            if (log.home().folder().has(name)) {
                log.home().folder().rename(name, name + SegmentFile.DELETED);
                onRenamed.accept(name + SegmentFile.DELETED);
            }
            unrenamed.remove();
        }
    }

    /** Puts a synced copy in the place of its sources. Returns false, doing nothing, if retention has taken any. */
    public synchronized boolean swap(List<Segment> sources, Segment copy) throws IOException {
        if (log.refusal() != null || !log.segments().all().containsAll(sources)) {
            return false;
        }
        SegmentSwap swap = new SegmentSwap(copy.baseOffset(), copy.index().nextOffset());
        swap.commit(log.home(), copy);
        takeOut(sources, List.of(copy));
        unfinished = new Unfinished(
                swap, copy, sources.stream().map(Segment::baseOffset).toList());
        finishSwap();
        return true;
    }

    /** Finishes a swap that an error has stopped. No other copy may be made before, since it would take the same names. */
    public synchronized void finishSwap() throws IOException {
        if (unfinished == null) {
            return;
        }
        LogException refusal = log.refusal();
        if (refusal != null) {
            throw new IOException(refusal.getMessage());
        }
        try {
            unfinished.swap().finish(log.home(), unfinished.copy(), unfinished.replaced());
            unfinished = null;
        } catch (SyncFailedException e) {
            log.fail(e);
            throw e;
        }
    }

    private void takeOut(List<Segment> removed, List<Segment> added) {
        log.segments().replace(removed, added);
        for (Segment segment : removed) {
            segment.retire();
            log.reader().forgetDamageIn(segment);
        }
        if (log.isDeleted()) {
            added.forEach(Segment::retire);
        }
    }
}
