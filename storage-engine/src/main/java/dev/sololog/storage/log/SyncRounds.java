package dev.sololog.storage.log;

import dev.sololog.storage.journal.Journal;
import dev.sololog.storage.journal.JournalEntry;
import dev.sololog.storage.log.LogSync.Piece;
import dev.sololog.storage.log.LogSync.Tail;
import dev.sololog.storage.time.Latencies;
import dev.sololog.storage.time.Loop;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Group commit. A round takes every log that has been appended to since the last, copies small tails into the journal
 * and syncs that once; a large tail syncs its own files first and journals only the fact. There is no timer: whatever
 * arrives during one round joins the next.
 *
 * <p>The queues are lock-free, and any thread may run a round.
 */
final class SyncRounds {
    private static final Logger LOG = LoggerFactory.getLogger(SyncRounds.class);
    private static final long RETRY_MS = 100;

    private final Journal journal;
    private final StoreConfig.Sizes sizes;
    private final SpaceReserve reserve;
    private final Runnable onWork;
    private final Queue<Log> waiting = new ConcurrentLinkedQueue<>();
    private final Queue<Log> background = new ConcurrentLinkedQueue<>();
    private final AtomicLong appendedBytes = new AtomicLong();
    private final Latencies latencies = new Latencies();
    private volatile long bytesAtLastRound;

    SyncRounds(Journal journal, StoreConfig.Sizes sizes, SpaceReserve reserve, Runnable onWork) {
        this.journal = journal;
        this.sizes = sizes;
        this.reserve = reserve;
        this.onWork = onWork;
    }

    void count(long bytes) {
        appendedBytes.addAndGet(bytes);
    }

    long appendedBytes() {
        return appendedBytes.get();
    }

    Latencies latencies() {
        return latencies;
    }

    boolean isBehind() {
        return appendedBytes.get() - bytesAtLastRound > sizes.maxUnsyncedBytes();
    }

    void enqueue(Log log) {
        waiting.add(log);
        onWork.run();
    }

    void enqueueInBackground(Log log) {
        background.add(log);
    }

    /** Runs a round for the logs that someone waits for, and returns how long the next may be put off. */
    long step() {
        long bytes = appendedBytes.get();
        List<Tail> tails = new ArrayList<>();
        for (Log log : drain(waiting)) {
            tails.add(log.sync().takeTail());
        }
        boolean complete = run(tails);
        bytesAtLastRound = bytes;
        return complete ? Loop.UNTIL_WOKEN : RETRY_MS;
    }

    /** Runs a round for the logs that acknowledge without one. */
    void stepInBackground() {
        List<Tail> tails = new ArrayList<>();
        for (Log log : drain(background)) {
            tails.add(log.sync().takeTailInBackground());
        }
        run(tails);
    }

    void runAlone(List<Log> logs) throws IOException {
        List<Tail> tails = logs.stream().map(log -> log.sync().takeTailAside()).toList();
        run(tails);
        try {
            tails.forEach(tail -> tail.done().join());
        } catch (CompletionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        }
    }

    /** Taken before any tail is, so that a busy log cannot join one round over and over. */
    private static List<Log> drain(Queue<Log> queue) {
        List<Log> logs = new ArrayList<>();
        for (Log log = queue.poll(); log != null; log = queue.poll()) {
            logs.add(log);
        }
        return logs;
    }

    private boolean run(List<Tail> tails) {
        try {
            long startNanos = System.nanoTime();
            boolean complete = makeDurable(tails);
            if (tails.stream().anyMatch(tail -> !tail.pieces().isEmpty())) {
                synchronized (latencies) {
                    latencies.record(System.nanoTime() - startNanos);
                }
            }
            return complete;
        } catch (RuntimeException | OutOfMemoryError e) {
            // Nobody else knows of these tails, so their waiters would wait for ever.
            tails.forEach(tail -> fail(tail, new IOException(e)));
            throw e;
        }
    }

    private boolean makeDurable(List<Tail> tails) {
        List<Journal.Write> writes = new ArrayList<>(tails.size());
        List<Tail> journaled = new ArrayList<>(tails.size());
        // If checkpoints lag or fail, the journal must not grow without end: recovery holds it in memory.
        long roomBytes = 2 * sizes.journalBytes() - journal.position();
        boolean complete = true;
        for (Tail tail : tails) {
            long entriesBytes = tail.sizeBytes() + (long) tail.pieces().size() * JournalEntry.HEADER_BYTES;
            if (tail.pieces().isEmpty()) {
                succeed(tail);
            } else if (tail.log().refusal() == null
                    && entriesBytes <= roomBytes
                    && tail.sizeBytes() <= sizes.largeAppendBytes()) {
                for (Piece piece : tail.pieces()) {
                    writes.add(write(tail.log(), piece, piece.fromPosition()));
                }
                journaled.add(tail);
                roomBytes -= entriesBytes;
            } else if (!syncFiles(tail)) {
                complete = false;
            } else if (roomBytes >= JournalEntry.HEADER_BYTES) {
                Piece last = tail.pieces().get(tail.pieces().size() - 1);
                writes.add(write(tail.log(), last, last.end().position()));
                journaled.add(tail);
                roomBytes -= JournalEntry.HEADER_BYTES;
            } else {
                succeed(tail);
            }
        }
        return (journaled.isEmpty() || commit(writes, journaled)) && complete;
    }

    private static Journal.Write write(Log log, Piece piece, long fromPosition) {
        Point end = piece.end();
        JournalEntry entry = new JournalEntry(
                log.id().topicId(),
                log.id().partition(),
                end.segment(),
                Math.toIntExact(fromPosition),
                Math.toIntExact(end.position() - fromPosition),
                end.offset());
        return new Journal.Write(entry, piece.segment().file());
    }

    private boolean commit(List<Journal.Write> writes, List<Tail> tails) {
        try {
            reserve.drawOnFor(() -> journal.commit(writes));
            tails.forEach(SyncRounds::succeed);
            return true;
        } catch (SyncFailedException e) {
            for (Tail tail : tails) {
                tail.log().fail(e);
                fail(tail, e);
            }
            return true;
        } catch (IOException e) {
            // Recovery keeps every valid batch that it finds, so synced files alone keep the promise.
            LOG.debug("Syncing without the journal", e);
            List<Tail> synced = tails.stream().filter(SyncRounds::syncFiles).toList();
            synced.forEach(SyncRounds::succeed);
            return synced.size() == tails.size();
        }
    }

    private static boolean syncFiles(Tail tail) {
        try {
            tail.log()
                    .sync()
                    .syncFiles(tail.pieces().stream().map(Piece::segment).toList());
            return true;
        } catch (IOException e) {
            fail(tail, e);
            return false;
        }
    }

    private static void succeed(Tail tail) {
        tail.log().sync().markSynced(tail.end());
        tail.done().complete(null);
    }

    private static void fail(Tail tail, IOException cause) {
        if (tail.log().sync().syncedOffset() >= tail.end().offset()) {
            tail.done().complete(null); // A checkpoint overtook the round, and the cleaner may have taken its files.
            return;
        }
        LogException refusal = tail.log().refusal();
        if (refusal == null) {
            LOG.warn("Could not sync {} yet: {}", tail.log().name(), cause.toString());
            refusal = new LogException(
                    LogException.Reason.STORAGE_FAILURE,
                    "Could not sync " + tail.log().name() + ": " + cause);
            tail.log().sync().retry();
        }
        tail.done().completeExceptionally(refusal);
    }
}
