package dev.sololog.protocol.record;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.zip.CRC32C;

/**
 * A view of one batch in Kafka's v2 format, inside a big-endian buffer that someone else owns. It never moves the
 * buffer's position. The header's getters need only the header to be present.
 */
public final class RecordBatch {
    public static final int HEADER_BYTES = 61;
    /** The size of the base offset and length fields, which the batch's length field does not count. */
    public static final int PREFIX_BYTES = 12;
    /** The CRC-32C covers everything from here to the end of the batch. */
    public static final int CRC_START = 21;

    public static final long NO_PRODUCER_ID = -1;
    static final short NO_PRODUCER_EPOCH = -1;
    public static final int NO_SEQUENCE = -1;
    public static final long NO_TIMESTAMP = -1;

    static final byte CURRENT_MAGIC = 2;

    static final int BASE_OFFSET = 0;
    static final int LENGTH = 8;
    static final int LEADER_EPOCH = 12;
    static final int MAGIC = 16;
    static final int CRC = 17;
    static final int ATTRIBUTES = 21;
    static final int LAST_OFFSET_DELTA = 23;
    static final int BASE_TIMESTAMP = 27;
    static final int MAX_TIMESTAMP = 35;
    static final int PRODUCER_ID = 43;
    static final int PRODUCER_EPOCH = 51;
    static final int BASE_SEQUENCE = 53;
    static final int RECORD_COUNT = 57;

    static final int CODEC_BITS = 0x07;
    static final int LOG_APPEND_TIME_BIT = 0x08;
    static final int TRANSACTIONAL_BIT = 0x10;
    static final int CONTROL_BIT = 0x20;
    static final int DELETE_HORIZON_BIT = 0x40;

    private final ByteBuffer buffer;
    private final int start;

    private RecordBatch(ByteBuffer buffer, int start) {
        this.buffer = buffer;
        this.start = start;
    }

    /** Neither copies nor checks. */
    public static RecordBatch at(ByteBuffer buffer, int index) {
        return new RecordBatch(buffer, index);
    }

    /** The batches that fill the buffer from its position to its limit. Neither copies nor checks. */
    public static List<RecordBatch> allIn(ByteBuffer buffer) {
        List<RecordBatch> batches = new ArrayList<>();
        for (int index = buffer.position();
                index < buffer.limit();
                index += at(buffer, index).sizeInBytes()) {
            batches.add(at(buffer, index));
        }
        return batches;
    }

    public long baseOffset() {
        return buffer.getLong(start + BASE_OFFSET);
    }

    public long lastOffset() {
        return baseOffset() + lastOffsetDelta();
    }

    public long nextOffset() {
        return lastOffset() + 1;
    }

    /** The whole batch, prefix included. */
    public int sizeInBytes() {
        return PREFIX_BYTES + buffer.getInt(start + LENGTH);
    }

    public int leaderEpoch() {
        return buffer.getInt(start + LEADER_EPOCH);
    }

    public byte magic() {
        return buffer.get(start + MAGIC);
    }

    public int crc() {
        return buffer.getInt(start + CRC);
    }

    public Compression compression() {
        return Compression.of(attributes() & CODEC_BITS);
    }

    public boolean isTransactional() {
        return (attributes() & TRANSACTIONAL_BIT) != 0;
    }

    public boolean isControl() {
        return (attributes() & CONTROL_BIT) != 0;
    }

    public boolean isLogAppendTime() {
        return (attributes() & LOG_APPEND_TIME_BIT) != 0;
    }

    public boolean hasProducerId() {
        return producerId() > NO_PRODUCER_ID;
    }

    /**
     * When compaction may remove the batch's tombstones or transaction marker (KIP-534). Empty until a pass sets it.
     */
    public OptionalLong deleteHorizonMs() {
        return (attributes() & DELETE_HORIZON_BIT) == 0 ? OptionalLong.empty() : OptionalLong.of(baseTimestamp());
    }

    /** What the records' timestamps are relative to. After compaction it need not be the time of any record. */
    long baseTimestamp() {
        return buffer.getLong(start + BASE_TIMESTAMP);
    }

    public long maxTimestamp() {
        return buffer.getLong(start + MAX_TIMESTAMP);
    }

    public long producerId() {
        return buffer.getLong(start + PRODUCER_ID);
    }

    public short producerEpoch() {
        return buffer.getShort(start + PRODUCER_EPOCH);
    }

    public int baseSequence() {
        return buffer.getInt(start + BASE_SEQUENCE);
    }

    /** Sequences wrap from the largest int to zero. */
    public int lastSequence() {
        int base = baseSequence();
        return base == NO_SEQUENCE ? NO_SEQUENCE : (base + lastOffsetDelta()) & Integer.MAX_VALUE;
    }

    public int recordCount() {
        return buffer.getInt(start + RECORD_COUNT);
    }

    /** A fresh slice of exactly the batch. */
    public ByteBuffer bytes() {
        return buffer.slice(start, sizeInBytes());
    }

    /** Whether the header could be that of a stored batch. A length that overflows reads as negative, and fails. */
    public boolean hasPlausibleHeader() {
        return magic() == CURRENT_MAGIC
                && sizeInBytes() >= HEADER_BYTES
                && baseOffset() >= 0
                && lastOffsetDelta() >= 0
                && nextOffset() > 0
                && recordCount() >= 0;
    }

    public boolean hasValidCrc() {
        return crc() == computeCrc();
    }

    /** Sets the base offset and the leader epoch. The CRC covers neither field. */
    public void assign(long baseOffset, int leaderEpoch) {
        buffer.putLong(start + BASE_OFFSET, baseOffset).putInt(start + LEADER_EPOCH, leaderEpoch);
    }

    /** Gives every record the broker's time in place of the producer's. */
    public void stampAppendTime(long wallMs) {
        buffer.putShort(start + ATTRIBUTES, (short) (attributes() | LOG_APPEND_TIME_BIT));
        correctMaxTimestamp(wallMs);
    }

    /** Puts the whole batch at the target's position, and moves that. */
    public void copyTo(ByteBuffer target) {
        int size = sizeInBytes();
        target.put(target.position(), buffer, start, size).position(target.position() + size);
    }

    /** A copy on the heap. */
    public RecordBatch copy() {
        byte[] copy = new byte[sizeInBytes()];
        buffer.get(start, copy);
        return at(ByteBuffer.wrap(copy), 0);
    }

    public RecordCursor records() {
        return new BatchCursor(this, BatchCursor.Keep.EVERYTHING);
    }

    /** Like {@link #records}, but skips values and headers without holding them, and shows each key in the same buffer. */
    public RecordCursor keys() {
        return new BatchCursor(this, BatchCursor.Keep.KEYS);
    }

    @Override
    public String toString() {
        return "batch of offsets " + baseOffset() + " to " + lastOffset() + " (" + sizeInBytes() + " bytes)";
    }

    int attributes() {
        return buffer.getShort(start + ATTRIBUTES);
    }

    int lastOffsetDelta() {
        return buffer.getInt(start + LAST_OFFSET_DELTA);
    }

    /** The records as stored, compressed or not. */
    ByteBuffer body() {
        return buffer.slice(start + HEADER_BYTES, sizeInBytes() - HEADER_BYTES);
    }

    void correctMaxTimestamp(long timestamp) {
        buffer.putLong(start + MAX_TIMESTAMP, timestamp);
        updateCrc();
    }

    void updateCrc() {
        buffer.putInt(start + CRC, computeCrc());
    }

    private int computeCrc() {
        CRC32C crc = new CRC32C();
        crc.update(buffer.slice(start + CRC_START, sizeInBytes() - CRC_START));
        return (int) crc.getValue();
    }
}
