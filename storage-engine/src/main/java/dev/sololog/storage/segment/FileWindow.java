package dev.sololog.storage.segment;

import dev.sololog.protocol.record.RecordBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A buffer that slides over a file, so that many small reads cost one system call. Owned by one thread. */
final class FileWindow {
    /** Fills a buffer as far as the file goes. */
    interface Source {
        void read(ByteBuffer into, long position) throws IOException;
    }

    private final Source file;
    private final long endPosition;
    private final ByteBuffer window;
    private long windowPosition;

    FileWindow(Source file, long startPosition, long endPosition, int capacity) {
        this.file = file;
        this.endPosition = endPosition;
        this.window = ByteBuffer.allocate((int) Math.max(0, Math.min(capacity, endPosition - startPosition)));
        window.limit(0);
    }

    int capacity() {
        return window.capacity();
    }

    /** Those bytes, valid until the next call, or null if the range or the file ends before them. */
    @Nullable
    ByteBuffer bytes(long position, int length) throws IOException {
        if (position + length > endPosition) {
            return null;
        }
        if (position < windowPosition || position + length > windowPosition + window.limit()) {
            window.clear().limit((int) Math.min(window.capacity(), endPosition - position));
            file.read(window, position);
            window.flip();
            windowPosition = position;
            if (window.limit() < length) {
                return null;
            }
        }
        return window.slice((int) (position - windowPosition), length);
    }

    /** A view of the batch header there, valid until the next call, or null if those bytes cannot be one. */
    @Nullable
    RecordBatch header(long position) throws IOException {
        ByteBuffer bytes = bytes(position, RecordBatch.HEADER_BYTES);
        if (bytes == null) {
            return null;
        }
        RecordBatch header = RecordBatch.at(bytes, 0);
        return header.hasPlausibleHeader() && position + header.sizeInBytes() <= endPosition ? header : null;
    }
}
