package dev.sololog.storage.log;

import static java.util.Objects.requireNonNull;

import dev.sololog.storage.disk.Folder;
import dev.sololog.storage.journal.Journal;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Moves the recovery points up, so that the journal's older file can be used again and recovery stays short. In order:
 * switch journal files; sync each changed log; record all logs atomically. Guarded by its own monitor.
 */
final class Checkpointer implements Closeable {
    private static final long BUSY_JOURNAL_BYTES = 256 * 1024;

    private final Folder root;
    private final Journal journal;
    private final LogServices services;
    private final StoreConfig config;
    private final Supplier<Collection<Log>> logs;
    private long recordedGeneration;
    private long bytesAtLast;
    private long lastMs;
    /** Before recovery ends, and once the logs close, a checkpoint would leave out logs that still need the journal. */
    private boolean open;

    Checkpointer(
            Folder root,
            Journal journal,
            long recordedGeneration,
            LogServices services,
            StoreConfig config,
            Supplier<Collection<Log>> logs) {
        this.root = root;
        this.journal = journal;
        this.recordedGeneration = recordedGeneration;
        this.services = services;
        this.config = config;
        this.logs = logs;
    }

    boolean isJournalFull() {
        return journal.position() >= config.sizes().journalBytes();
    }

    synchronized void checkpointIfDue() throws IOException {
        long newBytes = services.rounds().appendedBytes() - bytesAtLast;
        boolean timeIsUp = services.clock().monotonicMs() - lastMs >= config.checkpointIntervalMs();
        if (isJournalFull()
                || isJournalSlow()
                || newBytes >= config.sizes().checkpointBytes()
                || (timeIsUp && newBytes > 0)) {
            if (journal.generation() == recordedGeneration && hasRoomForJournal()) {
                journal.prepareNext(config.sizes().journalBytes());
            }
            checkpoint();
        }
    }

    /** A new folder's journal files are empty, which is worth mending once it sees real traffic. */
    private boolean isJournalSlow() throws IOException {
        long sizeBytes = config.sizes().journalBytes();
        return journal.position() > Math.min(sizeBytes / 2, BUSY_JOURNAL_BYTES)
                && journal.isShorterThan(sizeBytes)
                && hasRoomForJournal();
    }

    private boolean hasRoomForJournal() throws IOException {
        return root.space().usableBytes() > 4 * config.sizes().journalBytes();
    }

    synchronized void checkpointStartOf(Log log) throws IOException {
        if (log.sync().checkpointedStartOffset() < log.state().startOffset()) {
            checkpoint();
        }
    }

    synchronized void scrubJournal() throws IOException {
        for (int file = 0; file < 2; file++) {
            checkpoint();
            journal.scrubIdle();
        }
    }

    /** Expires no producer: after a long stop, the broker's own still have appends to finish. */
    synchronized void checkpointRecovered() throws IOException {
        write(false, Long.MIN_VALUE);
        open = true;
    }

    synchronized void checkpoint() throws IOException {
        if (!open) {
            throw new IOException("The logs in " + root.path() + " are not open: the broker is starting or stopping");
        }
        write(false, expiredMs());
    }

    /** Writes the last checkpoint, unless recovery never finished. */
    @Override
    public synchronized void close() throws IOException {
        if (open) {
            open = false;
            write(true, expiredMs());
        }
    }

    private long expiredMs() {
        return services.clock().wallMs() - config.producerExpiryMs();
    }

    private void write(boolean clean, long expiredMs) throws IOException {
        // After a failed attempt the other file is still needed.
        if (journal.generation() == recordedGeneration) {
            journal.nextGeneration();
        }
        long bytes = services.rounds().appendedBytes();
        services.reserve().drawOnFor(() -> record(clean, expiredMs));
        recordedGeneration = journal.generation();
        bytesAtLast = bytes;
        lastMs = services.clock().monotonicMs();
    }

    private void record(boolean clean, long expiredMs) throws IOException {
        List<Log> all = List.copyOf(logs.get());
        Map<LogId, LogState> states = new ConcurrentHashMap<>();
        SideBySide.Work<Log> prepare = log -> {
            try {
                log.expireProducers(expiredMs);
                states.put(log.id(), log.sync().prepareCheckpoint());
            } catch (IOException e) {
                if (!log.isDeleted()) {
                    throw e;
                }
            }
        };
        Map<Boolean, List<Log>> byChanged =
                all.stream().collect(Collectors.partitioningBy(log -> log.sync().isPastCheckpoint()));
        SideBySide.forEach(requireNonNull(byChanged.get(true)), prepare);
        for (Log log : requireNonNull(byChanged.get(false))) {
            prepare.run(log);
        }
        new Checkpoint(journal.generation(), clean, states).store(root);
        for (Log log : all) {
            LogState state = states.get(log.id());
            if (state != null) {
                log.sync().markCheckpointed(state);
            }
        }
    }
}
