package dev.sololog.partition;

import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.BufferRecords;
import dev.sololog.protocol.record.Records;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.Offsets;
import dev.sololog.storage.log.Slice;
import dev.sololog.storage.segment.AbortedTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a fetch found in one partition: an error, or the log's landmarks and perhaps records.
 *
 * @param records in memory, or a {@link Slice} that pins its file until this is closed
 * @param nextOffset the offset after those records
 */
public record Fetched(
        Want want,
        @Nullable Log log,
        ErrorCode error,
        Offsets offsets,
        Records records,
        long nextOffset,
        List<AbortedTransaction> aborted)
        implements AutoCloseable {
    private static final Offsets UNKNOWN = new Offsets(-1, -1, -1, -1);

    static Fetched failed(Want want, ErrorCode error) {
        return new Fetched(want, null, error, UNKNOWN, BufferRecords.EMPTY, want.offset(), List.of());
    }

    void countAsSent() {
        if (log != null && records.sizeInBytes() > 0) {
            log.traffic().countOut(nextOffset - want.offset(), records.sizeInBytes());
        }
    }

    @Override
    public void close() {
        if (records instanceof Slice slice) {
            slice.close();
        }
    }
}
