package dev.sololog.storage.disk;

import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A file of the {@link LocalDisk}. */
record LocalFile(FileChannel channel) implements DiskFile {
    /** The JDK copies a heap buffer through a direct one of the same size, which each thread then keeps. */
    private static final int MAX_HEAP_TRANSFER_BYTES = 256 * 1024;

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
        int start = into.position();
        int limit = into.limit();
        try {
            boolean more = true;
            while (more && into.position() < limit) {
                more = channel.read(nextPiece(into, limit), position + into.position() - start) >= 0;
            }
            return into.position() - start;
        } finally {
            into.limit(limit);
        }
    }

    @Override
    public void write(ByteBuffer from, long position) throws IOException {
        int start = from.position();
        int limit = from.limit();
        try {
            while (from.position() < limit) {
                channel.write(nextPiece(from, limit), position + from.position() - start);
            }
        } finally {
            from.limit(limit);
        }
    }

    private static ByteBuffer nextPiece(ByteBuffer buffer, int limit) {
        return buffer.isDirect()
                ? buffer
                : buffer.limit(buffer.position() + Math.min(limit - buffer.position(), MAX_HEAP_TRANSFER_BYTES));
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    @Override
    public void sync() throws SyncFailedException {
        force(channel, false);
    }

    static void force(FileChannel channel, boolean withMetadata) throws SyncFailedException {
        try {
            channel.force(withMetadata);
        } catch (IOException e) {
            throw (SyncFailedException) new SyncFailedException("sync failed: " + e.getMessage()).initCause(e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
