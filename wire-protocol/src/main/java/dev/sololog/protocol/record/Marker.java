package dev.sololog.protocol.record;

import static dev.sololog.protocol.record.InvalidBatchException.malformed;

import java.nio.ByteBuffer;

/** A transaction marker: the control record that ends a transaction in a partition (KIP-98). */
public enum Marker {
    ABORT(0),
    COMMIT(1);

    /** A version, then the type. */
    private static final int KEY_BYTES = 4;
    /**
     * A version, then the coordinator epoch. That is always zero, since the coordinator never moves on a single node.
     */
    private static final int VALUE_BYTES = 6;

    private final short type;

    Marker(int type) {
        this.type = (short) type;
    }

    public RecordBatch toBatch(long producerId, short epoch, long wallMs) {
        byte[] key = ByteBuffer.allocate(KEY_BYTES).putShort(Short.BYTES, type).array();
        return new BatchBuilder()
                .producer(producerId, epoch, RecordBatch.NO_SEQUENCE)
                .transactional()
                .control()
                .add(wallMs, key, new byte[VALUE_BYTES])
                .build();
    }

    /** Throws {@link InvalidBatchException} unless the batch holds a marker. An empty control batch does not. */
    public static Marker of(RecordBatch batch) {
        try (RecordCursor cursor = batch.keys()) {
            ByteBuffer key = batch.isControl() && cursor.next() ? cursor.key() : null;
            for (Marker marker : values()) {
                if (key != null
                        && key.remaining() >= KEY_BYTES
                        && key.getShort(key.position() + Short.BYTES) == marker.type) {
                    return marker;
                }
            }
        }
        throw malformed("it holds no transaction marker");
    }
}
