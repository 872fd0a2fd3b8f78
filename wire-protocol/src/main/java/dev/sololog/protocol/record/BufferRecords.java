package dev.sololog.protocol.record;

import java.nio.ByteBuffer;

/** The records between a buffer's position and its limit. */
public record BufferRecords(ByteBuffer bytes) implements Records {
    public static final BufferRecords EMPTY = new BufferRecords(ByteBuffer.allocate(0));

    @Override
    public int sizeInBytes() {
        return bytes.remaining();
    }
}
