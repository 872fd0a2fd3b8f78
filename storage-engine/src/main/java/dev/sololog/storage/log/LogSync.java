package dev.sololog.storage.log;

import dev.sololog.storage.disk.RetiredFileException;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentIndex;
import dev.sololog.storage.time.Clock;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How much of one log is durable, and the futures that wait for more. A <i>tail</i> is what the log has appended since
 * its last finished sync round; rounds may overlap, and each covers the whole tail.
 *
 * <p>The log's monitor guards the fields. {@link #syncLock} serializes the fsyncs of the log's files, since the kernel
 * reports a failed write-back to only one of two concurrent callers.
 */
public final class LogSync {
    private static final Logger LOG = LoggerFactory.getLogger(LogSync.class);
    static final CompletableFuture<@Nullable Void> DONE = CompletableFuture.completedFuture(null);

    /** Unsynced bytes of one segment. */
    public record Piece(Segment segment, long fromPosition, LogPosition end) {}

    /**
     * The part of a log that one sync round makes durable.
     *
     * @param appendedBytes the total bytes appended from the log's opening to the end of this tail
     */
    public record UnsyncedTail(
            LocalLog log,
            List<Piece> pieces,
            LogPosition end,
            long appendedBytes,
            CompletableFuture<@Nullable Void> done) {
        public long sizeBytes() {
            long size = 0;
            for (Piece piece : pieces) {
                size += piece.end().position() - piece.fromPosition();
            }
            return size;
        }
    }

    private final LocalLog log;
    private final LogFolder folder;
    private final LogServices services;
    private final Object syncLock = new Object();
    private volatile LogPosition synced;
    private volatile LogPosition checkpointed;
    private volatile long checkpointedStartOffset;
    private volatile long shippedOffset;
    private CompletableFuture<@Nullable Void> nextRound = new CompletableFuture<>();
    private CompletableFuture<@Nullable Void> runningRound = DONE;
    private long runningRoundOffset = -1;

    /** The offset after the last transactional batch or marker. */
    private volatile long transactionalEndOffset;

    private long appendedBytes;
    private long settledBytes;
    private boolean queued;

    /**
     * Whether a round is fsyncing this log's own files. The log joins no other round meanwhile, since that round would
     * only block a thread.
     */
    private boolean syncingOwnFiles;

    private boolean queuedInBackground;
    private Clock.@Nullable Timer flushTimer;

    LogSync(LocalLog log, LogFolder folder, LogServices services, LogState checkpoint, LogPosition end) {
        this.log = log;
        this.folder = folder;
        this.services = services;
        this.checkpointed = checkpoint.recoveryPoint();
        this.checkpointedStartOffset = checkpoint.startOffset();
        this.synced = end; // Recovery ends with a checkpoint, which fsyncs the log before clients use it.
    }

    public long syncedOffset() {
        return synced.offset();
    }

    /** The offset below which a backup has the records. */
    long shippedOffset() {
        return shippedOffset;
    }

    public void markShipped(long offset) {
        if (offset != shippedOffset) {
            log.change(() -> shippedOffset = offset);
        }
    }

    /** The offset below which records are as safe as the broker's durability promises. A backup ships only what is fsynced. */
    long safeOffset() {
        return services.shipping().isRemote() ? shippedOffset : synced.offset();
    }

    /** The base offset of the segment that holds the recovery point. Only the cleaner changes earlier segments. */
    public long checkpointedSegment() {
        return checkpointed.segment();
    }

    /** The log start offset in the last checkpoint, which is what recovery would restore after a crash. */
    public long checkpointedStartOffset() {
        return checkpointedStartOffset;
    }

    /** Completes when an append that has just been made may be acknowledged. */
    CompletableFuture<@Nullable Void> acknowledgement(boolean acksAll) {
        LogConfig config = log.config();
        boolean waits = config.durable()
                ? acksAll || services.syncs().isBehind()
                : log.offsets().logEndOffset() - synced.offset() >= config.flushMessages();
        return waits ? whenDurable() : DONE;
    }

    /** Completes when all that has been appended is durable, or fails with a {@link LogException}. */
    public CompletableFuture<@Nullable Void> whenDurable() {
        synchronized (log) {
            long end = log.end().offset();
            if (end == safeOffset()) {
                return DONE;
            }
            if (services.shipping().isRemote()) {
                return services.shipping().whenShipped();
            }
            if (end == runningRoundOffset && !runningRound.isDone()) {
                return runningRound;
            }
            enqueue();
            return nextRound;
        }
    }

    /** Like {@link #whenDurable}, but does the work on this thread, which must be one that may block. */
    void syncNow() throws IOException {
        if (services.checkpoints().isRecoveryFinished()) {
            services.syncs().syncNow(List.of(log));
        } else if (isPastCheckpoint()) {
            // The journal is not in use yet, so fsync the segments. That also covers what recovery found in them, which
            // may never have been fsynced.
            services.space().writeUsingReserve(() -> syncFiles(log.segments().from(checkpointed.segment())));
        }
    }

    boolean hasUnsyncedTransaction() {
        return transactionalEndOffset > synced.offset();
    }

    /** Whether a transactional batch or a marker lies past the last checkpoint. */
    public boolean hasTransactionPastCheckpoint() {
        return transactionalEndOffset > checkpointed.offset();
    }

    void appended(long bytes, boolean transactional, boolean awaited) {
        assert Thread.holdsLock(log);
        appendedBytes += bytes;
        services.space().countAppended(bytes);
        services.shipping().wake();
        if (transactional) {
            transactionalEndOffset = log.end().offset();
        }
        LogConfig config = log.config();
        if ((config.durable() && awaited) || transactional) {
            enqueue();
            return;
        }
        if (!queuedInBackground) {
            queuedInBackground = true;
            services.syncs().enqueueInBackground(log);
        }
        scheduleFlush();
    }

    /** Applies a new {@code flush.ms} to the records that wait for the old one. */
    void rescheduleFlush() {
        synchronized (log) {
            if (flushTimer != null) {
                cancelFlush();
                scheduleFlush();
            }
        }
    }

    private void scheduleFlush() {
        long flushMs = log.config().flushMs();
        if (flushMs != Long.MAX_VALUE && flushTimer == null) {
            flushTimer = services.clock().schedule(flushMs, this::flush);
        }
    }

    void cancelFlush() {
        synchronized (log) {
            if (flushTimer != null) {
                flushTimer.cancel();
                flushTimer = null;
            }
        }
    }

    private void flush() {
        synchronized (log) {
            flushTimer = null;
            enqueue();
        }
    }

    private void enqueue() {
        if (!queued) {
            queued = true;
            if (!syncingOwnFiles) {
                services.syncs().enqueue(log);
            }
        }
    }

    /** The tail that a sync round would cover if it began now. */
    public UnsyncedTail peekTail() {
        assert Thread.holdsLock(log);
        return tail(nextRound);
    }

    /**
     * Starts a round with the result of {@link #peekTail}; the log's lock must be held across both calls. Later appends
     * join the next round.
     */
    public void begin(UnsyncedTail tail) {
        assert Thread.holdsLock(log);
        queued = false;
        runningRound = nextRound;
        runningRoundOffset = tail.end().offset();
        nextRound = new CompletableFuture<>();
    }

    public UnsyncedTail takeTailForOwnFiles() {
        synchronized (log) {
            UnsyncedTail tail = peekTail();
            begin(tail);
            syncingOwnFiles = true;
            return tail;
        }
    }

    /** Takes the tail for a separate round that {@link #whenDurable} never waits for, so a slow round delays no reply. */
    public UnsyncedTail takeTailForSeparateRound() {
        synchronized (log) {
            return tail(new CompletableFuture<>());
        }
    }

    public UnsyncedTail takeTailInBackground() {
        synchronized (log) {
            queuedInBackground = false;
            return takeTailForSeparateRound();
        }
    }

    private UnsyncedTail tail(CompletableFuture<@Nullable Void> done) {
        List<Piece> pieces = new ArrayList<>(1);
        for (Segment segment : log.segments().from(synced.segment())) {
            SegmentIndex index = segment.index();
            long from = segment.baseOffset() == synced.segment() ? synced.position() : 0;
            if (index.sizeBytes() > from) {
                pieces.add(new Piece(
                        segment, from, new LogPosition(segment.baseOffset(), index.sizeBytes(), index.nextOffset())));
            }
        }
        return new UnsyncedTail(log, pieces, log.end(), appendedBytes, done);
    }

    /** Fsyncs segments of this log in order, and then the directories that lead to them. */
    public void syncFiles(List<Segment> segments) throws IOException {
        synchronized (syncLock) {
            LogException refusal = log.refusal();
            if (refusal != null) {
                throw new IOException(refusal.getMessage());
            }
            try {
                for (Segment segment : segments) {
                    segment.file().sync();
                }
                folder.syncNamesThrough(segments.get(segments.size() - 1).baseOffset());
            } catch (SyncFailedException e) {
                log.fail(e);
                throw e;
            }
        }
    }

    /** Ends a round that has made its tail durable. */
    public void finish(UnsyncedTail tail) {
        markSynced(tail.end());
        settle(tail);
    }

    /** Ends a round that needs no retry, because its tail is durable or the log has failed or closed. */
    public void settle(UnsyncedTail tail) {
        synchronized (log) {
            services.syncs().settle(Math.max(0, tail.appendedBytes() - settledBytes));
            settledBytes = Math.max(settledBytes, tail.appendedBytes());
            if (endOwnSync(tail) && queued) {
                services.syncs().enqueue(log);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // A round is known by its future.
    private boolean endOwnSync(UnsyncedTail tail) {
        boolean ends = syncingOwnFiles && tail.done() == runningRound;
        syncingOwnFiles &= !ends;
        return ends;
    }

    private void markSynced(LogPosition end) {
        log.change(() -> synced = end.isAfter(synced) ? end : synced);
    }

    /** Schedules another round after a failure that lost no data, such as too many open files. */
    public void retry(UnsyncedTail tail) {
        synchronized (log) {
            boolean wasHeldOut = endOwnSync(tail);
            if (!syncingOwnFiles && (wasHeldOut || !queued)) {
                services.syncs().enqueueAfterPause(log);
            }
            queued = true;
        }
    }

    public boolean isPastCheckpoint() {
        return log.end().isAfter(checkpointed);
    }

    /** Fsyncs the log's own files, so that it no longer needs the journal, and returns the state to checkpoint. */
    public LogState prepareCheckpoint() throws IOException {
        LogState state;
        List<Segment> changed;
        synchronized (log) {
            state = log.state();
            changed = log.segments().from(checkpointed.segment());
        }
        if (state.recoveryPoint().isAfter(checkpointed)) {
            syncFiles(changed);
            if (services.space().isReserveSpent()) {
                // Skip indexes and summaries: they can be rebuilt, and the checkpoint needs the remaining disk space.
                return state;
            }
            seal(changed.subList(0, changed.size() - 1));
            flushIndex(changed.get(changed.size() - 1));
        }
        return state;
    }

    private void seal(List<Segment> closed) throws IOException {
        try {
            for (Segment segment : closed) {
                segment.seal();
            }
            if (!closed.isEmpty()) {
                folder.folder().sync();
            }
        } catch (SyncFailedException e) {
            log.fail(e);
            throw e;
        }
    }

    private static void flushIndex(Segment active) throws IOException {
        try {
            active.index().flush();
        } catch (RetiredFileException rebuilt) {
            LOG.debug("The index was replaced during a checkpoint", rebuilt);
        }
    }

    public void markCheckpointed(LogPosition recoveryPoint, long startOffset) {
        markSynced(recoveryPoint);
        checkpointed = recoveryPoint;
        if (startOffset != checkpointedStartOffset) {
            log.change(() -> checkpointedStartOffset = startOffset);
        }
        log.segments().sealBelow(recoveryPoint.segment());
    }
}
