package dev.sololog.storage.sync;

import dev.sololog.storage.journal.Journal;
import dev.sololog.storage.log.LocalLog;
import dev.sololog.storage.log.LogException;
import dev.sololog.storage.log.LogSync;
import dev.sololog.storage.log.LogSync.Piece;
import dev.sololog.storage.log.LogSync.UnsyncedTail;
import dev.sololog.storage.log.StorageConfig;
import dev.sololog.storage.log.SyncScheduler;
import dev.sololog.storage.space.SpacePolicy;
import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.Latencies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Group commit. A <i>sync round</i> takes the logs that were appended to since the last round, copies their unsynced
 * bytes (their <i>tails</i>) into the journal, and fsyncs the journal once. There is no timer: whatever arrives during
 * one round joins the next. A log with a large tail fsyncs its own files instead, in {@link FileSyncs}, and a later
 * round journals only that fact. So a small write never waits for another log's files.
 *
 * <p>The queues are lock-free, and any thread may run a round.
 */
public final class SyncRounds implements SyncScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(SyncRounds.class);
    private static final long RETRY_MS = 100;

    private final Journal journal;
    private final StorageConfig.Sizes sizes;
    private final SpacePolicy space;
    private final Clock clock;
    private final Runnable onWork;
    private final FileSyncs fileSyncs = new FileSyncs(this::syncOwnFiles);
    private final Queue<LocalLog> waiting = new ConcurrentLinkedQueue<>();
    private final Queue<LocalLog> putOff = new ConcurrentLinkedQueue<>();
    private final Queue<UnsyncedTail> syncedOwnFiles = new ConcurrentLinkedQueue<>();
    private final Queue<LocalLog> background = new ConcurrentLinkedQueue<>();

    private final AtomicLong settledBytes = new AtomicLong();
    private final Latencies latencies = new Latencies();

    public SyncRounds(Journal journal, StorageConfig.Sizes sizes, SpacePolicy space, Clock clock, Runnable onWork) {
        this.journal = journal;
        this.sizes = sizes;
        this.space = space;
        this.clock = clock;
        this.onWork = onWork;
    }

    public FileSyncs fileSyncs() {
        return fileSyncs;
    }

    @Override
    public void settle(long bytes) {
        settledBytes.addAndGet(bytes);
    }

    public Latencies latencies() {
        return latencies;
    }

    @Override
    public boolean isBehind() {
        return space.appendedBytes() - settledBytes.get() > sizes.maxUnsyncedBytes();
    }

    @Override
    public void enqueue(LocalLog log) {
        waiting.add(log);
        onWork.run();
    }

    @Override
    public void enqueueAfterPause(LocalLog log) {
        waiting.add(log);
        clock.schedule(RETRY_MS, onWork);
    }

    @Override
    public void enqueueInBackground(LocalLog log) {
        background.add(log);
    }

    /** Runs a round for the logs that someone waits for. Returns whether any were put off to the next. */
    public boolean step() {
        SyncRound round = new SyncRound(journal, sizes);
        drain(syncedOwnFiles).forEach(round::note);
        for (LocalLog log : drain(putOff)) {
            route(log, round);
        }
        for (LocalLog log : drain(waiting)) {
            route(log, round);
        }
        commit(round);
        if (waiting.isEmpty()) {
            journal.confirm();
        }
        return !putOff.isEmpty();
    }

    /**
     * Runs rounds and the queued {@link FileSyncs} on this thread, until every log that was waiting has been served.
     */
    public void drainOnThisThread() {
        boolean hasMore = true;
        while (hasMore) {
            hasMore = step();
        }
        fileSyncs.runQueued();
        if (!syncedOwnFiles.isEmpty()) {
            step();
        }
    }

    private void route(LocalLog log, SyncRound round) {
        UnsyncedTail tail;
        SyncRound.SyncPath route;
        synchronized (log) {
            tail = log.sync().peekTail();
            route = round.routeOf(tail);
            if (route == SyncRound.SyncPath.THIS_ROUND) {
                log.sync().begin(tail);
            }
        }
        switch (route) {
            case THIS_ROUND -> round.copy(tail);
            case NEXT_ROUND -> putOff.add(log);
            case OWN_FILES -> fileSyncs.add(log, tail.sizeBytes());
        }
    }

    private void syncOwnFiles(LocalLog log) {
        UnsyncedTail tail = log.sync().takeTailForOwnFiles();
        long startNanos = System.nanoTime();
        if (syncFiles(tail)) {
            recordLatency(startNanos);
            syncedOwnFiles.add(tail);
            onWork.run();
        }
    }

    /** Runs a round for the appends that nothing waits for, as under {@code log.durability=relaxed}. */
    public void stepInBackground() {
        runSeparateRound(drain(background).stream()
                .map(log -> log.sync().takeTailInBackground())
                .toList());
    }

    @Override
    public void syncNow(List<LocalLog> logs) throws IOException {
        List<UnsyncedTail> tails =
                logs.stream().map(log -> log.sync().takeTailForSeparateRound()).toList();
        runSeparateRound(tails);
        try {
            tails.forEach(tail -> tail.done().join());
        } catch (CompletionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        }
    }

    private void runSeparateRound(List<UnsyncedTail> tails) {
        SyncRound round = new SyncRound(journal, sizes);
        List<UnsyncedTail> large = new ArrayList<>();
        for (UnsyncedTail tail : tails) {
            if (round.routeOf(tail) == SyncRound.SyncPath.THIS_ROUND) {
                round.copy(tail);
            } else {
                large.add(tail);
            }
        }
        syncFiles(large).forEach(round::note);
        commit(round);
        journal.confirm();
    }

    /** Empties the queue before any item is processed, so that a busy log cannot join the same round over and over. */
    private static <T> List<T> drain(Queue<T> queue) {
        List<T> items = new ArrayList<>();
        for (T item = queue.poll(); item != null; item = queue.poll()) {
            items.add(item);
        }
        return items;
    }

    private void commit(SyncRound round) {
        try {
            List<UnsyncedTail> durable = writeJournal(round) ? round.copied() : syncFiles(round.copied());
            durable.forEach(SyncRounds::succeed);
            round.synced().forEach(SyncRounds::succeed);
        } catch (RuntimeException | OutOfMemoryError e) {
            // These tails are in no queue any more, so fail them, or their futures would never complete.
            round.copied().forEach(tail -> fail(tail, new IOException(e)));
            round.synced().forEach(tail -> fail(tail, new IOException(e)));
            throw e;
        }
    }

    private boolean writeJournal(SyncRound round) {
        try {
            if (!round.writes().isEmpty()) {
                long startNanos = System.nanoTime();
                space.writeUsingReserve(() -> journal.commit(round.writes()));
                recordLatency(startNanos);
            }
            return true;
        } catch (IOException e) {
            // The caller fsyncs the segments instead. That is enough, since recovery keeps every valid batch it finds.
            LOG.debug("Syncing without the journal", e);
            return false;
        }
    }

    private void recordLatency(long startNanos) {
        synchronized (latencies) {
            latencies.record(System.nanoTime() - startNanos);
        }
    }

    /** Returns the tails that were fsynced. The others have failed. */
    private static List<UnsyncedTail> syncFiles(List<UnsyncedTail> tails) {
        return ParallelSync.filter(tails, SyncRounds::syncFiles);
    }

    private static boolean syncFiles(UnsyncedTail tail) {
        try {
            if (!tail.pieces().isEmpty()) {
                tail.log()
                        .sync()
                        .syncFiles(tail.pieces().stream().map(Piece::segment).toList());
            }
            return true;
        } catch (IOException e) {
            fail(tail, e);
            return false;
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(tail, new IOException(e));
            throw e;
        }
    }

    private static void succeed(UnsyncedTail tail) {
        tail.log().sync().finish(tail);
        tail.done().complete(null);
    }

    private static void fail(UnsyncedTail tail, IOException cause) {
        LogSync sync = tail.log().sync();
        LogException refusal = tail.log().refusal();
        if (sync.syncedOffset() >= tail.end().offset()) {
            sync.settle(tail);
            // A checkpoint has already made the tail durable; the cleaner may then have removed its files.
            tail.done().complete(null);
        } else if (refusal != null) {
            sync.settle(tail);
            tail.done().completeExceptionally(refusal);
        } else {
            LOG.warn("Could not sync {} yet: {}", tail.log().name(), cause.toString());
            sync.retry(tail);
            tail.done()
                    .completeExceptionally(new LogException(
                            LogException.Reason.STORAGE_FAILURE,
                            "Could not sync " + tail.log().name() + ": " + cause));
        }
    }
}
