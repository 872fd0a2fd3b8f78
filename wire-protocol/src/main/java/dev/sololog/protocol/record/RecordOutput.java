package dev.sololog.protocol.record;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A growing array that writes the encodings of the record format. One thread uses it. */
final class RecordOutput extends ByteArrayOutputStream {
    RecordOutput() {}

    private RecordOutput(int capacity) {
        super(capacity);
    }

    /** Starts with room for a batch's header, which is filled in last. */
    static RecordOutput afterHeader(int expectedBytes) {
        RecordOutput out = new RecordOutput(expectedBytes);
        out.writeBytes(new byte[RecordBatch.HEADER_BYTES]);
        return out;
    }

    /** A varint and a varlong of the same value have the same bytes. */
    void writeVarlong(long value) {
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7fL) != 0) {
            write((int) rest | 0x80);
            rest >>>= 7;
        }
        write((int) rest);
    }

    void writeField(byte @Nullable [] bytes) {
        writeVarlong(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            writeBytes(bytes);
        }
    }

    /** Writes what precedes a record's key, given the size of everything from the key on. */
    void writeRecordStart(long timestampDelta, int offsetDelta, int restBytes) {
        writeVarlong(1L + varlongBytes(timestampDelta) + varlongBytes(offsetDelta) + restBytes);
        write(0); // attributes, none of which is defined
        writeVarlong(timestampDelta);
        writeVarlong(offsetDelta);
    }

    /** Shares what was written so far. */
    ByteBuffer view() {
        return ByteBuffer.wrap(buf).slice(0, size());
    }

    private static int varlongBytes(long value) {
        long zigzag = (value << 1) ^ (value >> 63);
        return (Long.SIZE + 6 - Long.numberOfLeadingZeros(zigzag | 1)) / 7;
    }
}
