package dev.sololog.storage.sync;

import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.journal.Journal;
import dev.sololog.storage.journal.JournalEntry;
import dev.sololog.storage.log.LocalLog;
import dev.sololog.storage.log.LogPosition;
import dev.sololog.storage.log.LogSync.Piece;
import dev.sololog.storage.log.LogSync.UnsyncedTail;
import dev.sololog.storage.log.StorageConfig;
import java.util.ArrayList;
import java.util.List;

/**
 * One group commit: the unsynced tails of the logs that one fsync of the journal makes durable. A tail may take only a
 * fraction of the space left in the round, and in an overfull journal, so busy logs cannot crowd out a log that writes
 * little. Owned by one thread.
 */
final class SyncRound {
    private static final int LARGE_APPENDS_PER_ROUND = 8;
    private static final int ROUND_FRACTION = 4;
    private static final int OVERFLOW_FRACTION = 64;

    /** How a tail is to become durable. */
    enum SyncPath {
        THIS_ROUND,
        NEXT_ROUND,
        OWN_FILES
    }

    private final StorageConfig.Sizes sizes;
    private final List<Journal.PendingEntry> writes = new ArrayList<>();
    private final List<UnsyncedTail> copied = new ArrayList<>();
    private final List<UnsyncedTail> synced = new ArrayList<>();

    /** The journal may grow to twice its size while a checkpoint lags, and no further. */
    private long journalRoomBytes;

    private long roundRoomBytes;

    SyncRound(Journal journal, StorageConfig.Sizes sizes) {
        this.sizes = sizes;
        this.journalRoomBytes =
                journal.hasFailed() ? 0 : 2 * sizes.journalBytes() - journal.position() - Journal.COMMIT_OVERHEAD_BYTES;
        this.roundRoomBytes = (long) LARGE_APPENDS_PER_ROUND * sizes.largeAppendBytes();
    }

    SyncPath routeOf(UnsyncedTail tail) {
        long bytes = tail.sizeBytes();
        long cost = bytes + (long) tail.pieces().size() * JournalEntry.OVERHEAD_BYTES;
        boolean isOverflowing = journalRoomBytes < sizes.journalBytes();
        if (tail.pieces().isEmpty()) {
            return SyncPath.THIS_ROUND;
        }
        if (tail.log().refusal() != null
                || bytes > sizes.largeAppendBytes()
                || cost > (isOverflowing ? journalRoomBytes / OVERFLOW_FRACTION : journalRoomBytes)) {
            return SyncPath.OWN_FILES;
        }
        return bytes <= roundRoomBytes / ROUND_FRACTION ? SyncPath.THIS_ROUND : SyncPath.NEXT_ROUND;
    }

    /** Adds a tail whose bytes are to be copied into the journal. */
    void copy(UnsyncedTail tail) {

        (tail.pieces().isEmpty() ? synced : copied).add(tail);
        for (Piece piece : tail.pieces()) {
            add(tail.log(), piece, piece.fromPosition());
        }
    }

    /**
     * Adds a tail whose segments are already fsynced. If the journal has room, an entry without data records how far,
     * so that recovery can tell damage from a torn write.
     */
    void note(UnsyncedTail tail) {

        synced.add(tail);
        if (!tail.pieces().isEmpty() && journalRoomBytes >= JournalEntry.OVERHEAD_BYTES) {
            Piece last = tail.pieces().get(tail.pieces().size() - 1);
            add(tail.log(), last, last.end().position());
        }
    }

    private void add(LocalLog log, Piece piece, long fromPosition) {
        LogPosition end = piece.end();
        JournalEntry entry = new JournalEntry(
                log.id().topicId(),
                log.id().partition(),
                end.segment(),
                Math.toIntExact(fromPosition),
                Math.toIntExact(end.position() - fromPosition),
                end.offset());
        writes.add(new Journal.PendingEntry(entry, data -> {
            if (!piece.segment().readLastWrites(data, fromPosition)) {
                try (CachedFile.Pin pin = piece.segment().file().pin()) {
                    pin.file().readFully(data, fromPosition);
                }
            }
        }));
        journalRoomBytes -= JournalEntry.OVERHEAD_BYTES + entry.length();
        roundRoomBytes -= entry.length();
    }

    List<Journal.PendingEntry> writes() {
        return writes;
    }

    /** The tails that were copied to the journal, and are durable only after its fsync. */
    List<UnsyncedTail> copied() {
        return copied;
    }

    /** The tails that are durable already. */
    List<UnsyncedTail> synced() {
        return synced;
    }
}
