package dev.sololog.storage.segment;

import java.nio.ByteBuffer;

/**
 * The offsets that a {@code read_committed} consumer must skip for one producer.
 *
 * @param markerOffset where the transaction was aborted
 * @param stableOffset no transaction that was still open then began below this
 */
public record AbortedTransaction(long producerId, long firstOffset, long markerOffset, long stableOffset) {
    static final int BYTES = 34;

    static AbortedTransaction read(ByteBuffer entry) {
        return new AbortedTransaction(entry.getLong(2), entry.getLong(10), entry.getLong(18), entry.getLong(26));
    }

    ByteBuffer toEntry() {
        return ByteBuffer.allocate(BYTES)
                .putShort((short) 0)
                .putLong(producerId)
                .putLong(firstOffset)
                .putLong(markerOffset)
                .putLong(stableOffset);
    }
}
