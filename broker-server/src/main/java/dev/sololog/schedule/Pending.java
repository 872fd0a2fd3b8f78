package dev.sololog.schedule;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.storage.log.AbortedRanges;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogReader;
import dev.sololog.storage.log.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The records of one waiting room's partition that are committed and not yet taken. Owned by the scheduler's thread. */
final class Pending {
    private static final int READ_BYTES = 1 << 20;

    private final Log log;
    private final DueQueue queue = new DueQueue();
    private long knownOffset;

    Pending(Log log, Progress progress) {
        this.log = log;
        this.knownOffset = Math.max(progress.floor(), log.offsets().start());
    }

    Log log() {
        return log;
    }

    DueQueue queue() {
        return queue;
    }

    /** All records below this have been seen. */
    long knownOffset() {
        return knownOffset;
    }

    /** Takes in a bounded part of what is new, and returns whether that was all. */
    boolean catchUp(Progress progress) throws IOException {
        LogReader.Read read = log.reader().read(new LogReader.Query(knownOffset, READ_BYTES, true, true));
        try (Slice slice = read.slice()) {
            if (slice == null) {
                return true;
            }
            ByteBuffer batches = slice.copy();
            AbortedRanges aborted = new AbortedRanges(log.reader());
            for (int at = 0;
                    at < batches.limit();
                    at += RecordBatch.at(batches, at).sizeInBytes()) {
                RecordBatch batch = RecordBatch.at(batches, at);
                if (!batch.isControl() && !aborted.contains(batch)) {
                    add(batch, progress);
                }
            }
            knownOffset = slice.extent().toOffset();
            return knownOffset >= read.offsets().stable();
        }
    }

    private void add(RecordBatch batch, Progress progress) {
        try (RecordCursor records = batch.records()) {
            while (records.next()) {
                long dueMs = dueMs(records, progress.delayAt(records.offset()));
                if (records.offset() >= knownOffset && !progress.isTaken(dueMs, records.offset())) {
                    queue.add(dueMs, records.offset(), Parcel.sizeOf(records));
                }
            }
        }
    }

    private static long dueMs(RecordCursor record, long defaultDelayMs) {
        try {
            return DueTime.of(record.headers(), record.timestamp(), defaultDelayMs);
        } catch (IllegalArgumentException fromBeforeItWasAWaitingRoom) {
            return DueTime.after(record.timestamp(), defaultDelayMs);
        }
    }
}
