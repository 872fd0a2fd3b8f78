package dev.sololog.storage.log;

import dev.sololog.protocol.record.Records;
import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.segment.Extent;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Whole batches in a segment's file, which stays open, even if deleted, until this is closed. */
public record Slice(CachedFile.Pin pin, Extent extent) implements Records, AutoCloseable {
    @Override
    public int sizeInBytes() {
        return extent.sizeBytes();
    }

    /** Reads the batches into memory. */
    public ByteBuffer copy() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(sizeInBytes());
        pin.file().readFully(bytes, extent.fromPosition());
        return bytes.flip();
    }

    @Override
    public void close() {
        pin.close();
    }
}
