package dev.sololog.storage.segment;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.disk.DiskFile;
import java.io.IOException;
import java.util.function.BiConsumer;

/** A run of whole batches in a segment's file, by byte position and by offset. Both ranges exclude their end. */
public record Extent(long fromPosition, long toPosition, long fromOffset, long toOffset) {
    private static final int WINDOW_BYTES = 4096;

    public int sizeBytes() {
        return Math.toIntExact(toPosition - fromPosition);
    }

    public void forEachHeader(DiskFile file, BiConsumer<RecordBatch, Extent> visitor) throws IOException {
        FileWindow window = new FileWindow(file::read, fromPosition, toPosition, Math.min(sizeBytes(), WINDOW_BYTES));
        for (long position = fromPosition; position < toPosition; ) {
            RecordBatch header = window.header(position);
            if (header == null) {
                throw new IOException("There is no batch at byte " + position + " of a segment that was just checked");
            }
            visitor.accept(
                    header,
                    new Extent(position, position + header.sizeInBytes(), header.baseOffset(), header.nextOffset()));
            position += header.sizeInBytes();
        }
    }

    public Extent through(Extent later) {
        return new Extent(fromPosition, later.toPosition, fromOffset, later.toOffset);
    }
}
