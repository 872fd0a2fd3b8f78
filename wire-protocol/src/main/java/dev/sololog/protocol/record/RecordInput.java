package dev.sololog.protocol.record;

import static dev.sololog.protocol.record.InvalidBatchException.malformed;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The uncompressed bytes of a batch's records, read once from start to end on one thread. An uncompressed batch is a
 * single chunk that is read where it lies; a compressed one arrives a chunk at a time.
 */
final class RecordInput implements AutoCloseable {
    private static final byte[] NO_BYTES = {};
    private static final int TRANSFER_BYTES = 8192;

    private final @Nullable Decompression decompression;
    private ByteBuffer chunk;
    private int position;
    private int limit;
    private long bytesBeforeChunk;
    private byte[] held = NO_BYTES;
    private int heldBytes;
    private @Nullable ByteBuffer view;

    /** Reads a buffer from index zero to its limit. */
    RecordInput(ByteBuffer plain) {
        this(plain, null);
    }

    private RecordInput(ByteBuffer chunk, @Nullable Decompression decompression) {
        this.chunk = chunk;
        this.limit = chunk.limit();
        this.decompression = decompression;
    }

    static RecordInput of(RecordBatch batch, long maxInflatedBytes, HeapMeter meter) {
        Compression codec = batch.compression();
        return codec == Compression.NONE || batch.sizeInBytes() == RecordBatch.HEADER_BYTES
                ? new RecordInput(batch.body())
                : new RecordInput(
                        ByteBuffer.wrap(NO_BYTES), new Decompression(codec, batch.body(), maxInflatedBytes, meter));
    }

    long consumed() {
        return bytesBeforeChunk + position;
    }

    boolean isExhausted() {
        return position == limit && !nextChunk();
    }

    byte readByte() {
        if (position == limit) {
            requireNextChunk();
        }
        return chunk.get(position++);
    }

    int readVarint() {
        int zigzag = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = readByte();
            zigzag |= (next & 0x7f) << shift;
            if (next >= 0) {
                // Clients disagree on what bits past the 32nd mean, so no such number may be stored.
                if (shift == 28 && next > 0x0f) {
                    break;
                }
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw malformed("a number is longer than 32 bits");
    }

    long readVarlong() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = readByte();
            zigzag |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw malformed("a number is longer than 64 bits");
    }

    void skip(int length) {
        int left = length;
        while (left > limit - position) {
            left -= limit - position;
            requireNextChunk();
        }
        position += left;
    }

    /** Consumes bytes but keeps them available. Returns an index for {@link #held}, valid until {@link #dropHeld}. */
    int hold(int length) {
        if (decompression == null) {
            skip(length);
            return position - length;
        }
        int start = heldBytes;
        for (int left = length; left > 0; ) {
            int step = available(left);
            if (held.length - heldBytes < step) {
                held = Arrays.copyOf(held, Math.max(heldBytes + step, held.length + held.length / 2));
            }
            chunk.get(position, held, heldBytes, step);
            position += step;
            heldBytes += step;
            left -= step;
        }
        return start;
    }

    ByteBuffer held(int index, int length) {
        return (decompression == null ? chunk : ByteBuffer.wrap(held)).slice(index, length);
    }

    /** Like {@link #held}, but between the position and the limit of a buffer that the next call reuses. */
    ByteBuffer view(int index, int length) {
        if (view == null || (decompression != null && view.capacity() != held.length)) {
            view = decompression == null ? chunk.duplicate() : ByteBuffer.wrap(held);
        }
        return view.limit(index + length).position(index);
    }

    void dropHeld() {
        heldBytes = 0;
    }

    /** Copies bytes out in small steps. This overwrites any bytes kept by {@link #hold}. */
    void transferTo(OutputStream out, int length) throws IOException {
        if (held.length < Math.min(length, TRANSFER_BYTES)) {
            held = new byte[(int) Math.min(2L * length, TRANSFER_BYTES)];
        }
        for (int left = length; left > 0; ) {
            int step = available(Math.min(left, TRANSFER_BYTES));
            chunk.get(position, held, 0, step);
            out.write(held, 0, step);
            position += step;
            left -= step;
        }
    }

    private int available(int wanted) {
        if (position == limit) {
            requireNextChunk();
        }
        return Math.min(wanted, limit - position);
    }

    private void requireNextChunk() {
        if (!nextChunk()) {
            throw malformed("it ends before the last of the records that it announces");
        }
    }

    private boolean nextChunk() {
        ByteBuffer next = decompression == null ? null : decompression.nextChunk();
        if (next == null) {
            return false;
        }
        bytesBeforeChunk += limit;
        chunk = next;
        position = 0;
        limit = next.limit();
        return true;
    }

    @Override
    public void close() {
        if (decompression != null) {
            decompression.close();
        }
    }
}
