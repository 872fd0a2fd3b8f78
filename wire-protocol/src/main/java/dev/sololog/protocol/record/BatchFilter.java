package dev.sololog.protocol.record;

import java.util.BitSet;
import java.util.OptionalLong;

/** Drops records from a batch, for compaction. */
public final class BatchFilter {
    private static final int MAX_GUESSED_BYTES = 1 << 20;

    private BatchFilter() {}

    /**
     * Returns a heap copy with only the records whose index is set. Each keeps its offset and time, and the batch keeps
     * its offset range, leader epoch, producer, flags and codec. If none is left, the batch is uncompressed and keeps
     * its max timestamp. If no delete horizon (KIP-534) is given, the batch keeps any that it has.
     */
    public static RecordBatch retain(RecordBatch batch, BitSet keep, OptionalLong deleteHorizonMs) {
        return new BatchRewriter(batch, expectedBytes(batch, keep), HeapMeter.UNLIMITED)
                .deleteHorizon(deleteHorizonMs)
                .rewrite(keep::get, batch.compression(), Compression.DEFAULT_LEVEL);
    }

    /** A large batch gets room for all, since to grow its array after a wrong guess would take too much heap. */
    private static int expectedBytes(RecordBatch batch, BitSet keep) {
        int size = batch.sizeInBytes();
        return size > MAX_GUESSED_BYTES
                ? size
                : RecordBatch.HEADER_BYTES
                        + (int) ((long) size * keep.cardinality() / Math.max(1, batch.recordCount()));
    }
}
