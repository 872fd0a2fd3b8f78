package dev.sololog.storage.log;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.Records;
import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.segment.Extent;
import dev.sololog.storage.segment.Segment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/** Whole batches in a segment's file, which stays open, even if deleted, until this is closed. */
public record Slice(Segment segment, CachedFile.Pin pin, Extent extent) implements Records, AutoCloseable {
    @Override
    public int sizeInBytes() {
        return extent.sizeBytes();
    }

    /** Reads the batches into memory. */
    public ByteBuffer copy() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(sizeInBytes());
        if (!segment.readLastWrites(bytes, extent.fromPosition())) {
            pin.file().readFully(bytes, extent.fromPosition());
        }
        return bytes.flip();
    }

    /** Shows the header of each batch, with its extent. The header is valid only during the call. */
    public void forEachHeader(BiConsumer<RecordBatch, Extent> visitor) throws IOException {
        extent.forEachHeader(pin.file(), visitor);
    }

    /** Takes over the pin, for some of the batches. */
    public Slice narrowedTo(Extent part) {
        return new Slice(segment, pin, part);
    }

    @Override
    public void close() {
        pin.close();
    }
}
