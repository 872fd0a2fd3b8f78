package dev.sololog.storage.disk;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** An open file. All access is by position, so threads may share it. */
public interface DiskFile extends Closeable {
    /** Fills the buffer as far as the file goes, and returns the number of bytes read. */
    int read(ByteBuffer into, long position) throws IOException;

    /** Writes all remaining bytes. After a failure any part of them may be in the file. */
    void write(ByteBuffer from, long position) throws IOException;

    long size() throws IOException;

    void truncate(long size) throws IOException;

    /**
     * Fsyncs the file. After a failure the written bytes may be lost, even if they can still be read and a second fsync
     * succeeds.
     */
    void sync() throws SyncFailedException;

    /** The channel to give to sendfile, if there is a real file underneath. */
    @Nullable
    FileChannel channel();

    default void readFully(ByteBuffer into, long position) throws IOException {
        int wanted = into.remaining();
        if (read(into, position) < wanted) {
            throw new EOFException("The file ends before byte " + (position + wanted));
        }
    }

    /** Copies bytes in bounded pieces, to another file or back to the same place in this file. */
    default void copyTo(long from, long to, DiskFile target, long targetPosition) throws IOException {
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(to - from, 128 * 1024));
        for (long position = from; position < to; position += piece.limit()) {
            readFully(piece.clear().limit((int) Math.min(piece.capacity(), to - position)), position);
            target.write(piece.flip(), targetPosition + position - from);
        }
    }

    /** Extends the file with real zeros, so that later writes there need no new blocks. */
    default void fillTo(long size) throws IOException {
        writeZeros(size(), size);
    }

    /** Writes random bytes, which take real space: a file system cannot compress, deduplicate or skip them. */
    default void writeRandom(long from, long to) throws IOException {
        SplittableRandom random = new SplittableRandom(); // Needs no seed, since nothing depends on the bytes.
        long[] words = new long[8 * 1024]; // Far quicker to fill than bytes, before the compiler has seen the loop.
        ByteBuffer piece = ByteBuffer.allocate(words.length * Long.BYTES);
        for (long position = from; position < to; position += piece.limit()) {
            Arrays.setAll(words, index -> random.nextLong());
            piece.clear().asLongBuffer().put(words);
            write(piece.limit((int) Math.min(piece.capacity(), to - position)), position);
        }
    }

    default void writeZeros(long from, long to) throws IOException {
        // One page per write: larger writes create larger page-cache folios, and a later fsync of a few bytes would
        // write a whole folio.
        ByteBuffer zeros = ByteBuffer.allocate(4096);
        for (long position = from; position < to; position += zeros.limit()) {
            write(zeros.clear().limit((int) Math.min(zeros.capacity(), to - position)), position);
        }
    }
}
