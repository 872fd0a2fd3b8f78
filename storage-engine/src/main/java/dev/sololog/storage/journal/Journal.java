package dev.sololog.storage.journal;

import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.disk.DiskFile;
import dev.sololog.storage.disk.Folder;
import java.io.Closeable;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Two files, used in turn and overwritten, because a sync that needs no new blocks is several times quicker. Each use
 * has its own generation, which every entry carries under its checksum; so replay knows where a use ends. The first
 * generation is random, so that no client can plant an entry of a later one inside a record.
 *
 * <p>Guarded by its own monitor, which is held through a sync.
 */
public final class Journal implements Closeable {
    public static final int MAX_ENTRY_DATA_BYTES = 512 * 1024;

    private static final String PREFIX = "journal.";
    private static final int BUFFER_BYTES = MAX_ENTRY_DATA_BYTES + JournalEntry.HEADER_BYTES;

    /** An entry to be written, and the segment file to copy its bytes from. */
    public record Write(JournalEntry entry, CachedFile source) {}

    /** An entry that was read back. */
    public record Replayed(JournalEntry entry, ByteBuffer data) {}

    private final List<DiskFile> files;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final CRC32C crc = new CRC32C();
    /** How far each file may hold records, which at first is unknown. */
    private final long[] usedBytes = {Long.MAX_VALUE, Long.MAX_VALUE};

    private volatile long generation;
    private volatile long position;
    private @Nullable SyncFailedException failure;

    /** Begins a generation that no file holds yet. */
    public Journal(Folder folder, long generation) throws IOException {
        boolean created = !folder.has(fileName(0)) || !folder.has(fileName(1));
        this.files = List.of(folder.open(fileName(0)), folder.open(fileName(1)));
        this.generation = generation;
        if (created) {
            folder.sync();
        }
    }

    private static String fileName(long generation) {
        return PREFIX + slot(generation);
    }

    private DiskFile fileOf(long generation) {
        return files.get(slot(generation));
    }

    private static int slot(long generation) {
        return (int) (generation & 1);
    }

    public long generation() {
        return generation;
    }

    /** The bytes written in this generation. */
    public long position() {
        return position;
    }

    /** Makes the entries durable. After any failure but {@link SyncFailedException} the journal can be used again. */
    public synchronized void commit(List<Write> writes) throws IOException {
        if (failure != null) {
            throw failure;
        }
        long end = position;
        buffer.clear();
        for (Write write : writes) {
            if (buffer.remaining() < JournalEntry.HEADER_BYTES + write.entry().length()) {
                end += drain(end);
            }
            put(write);
        }
        end += drain(end);
        try {
            fileOf(generation).sync();
        } catch (SyncFailedException e) {
            failure = e;
            throw e;
        }
        position = end;
    }

    private void put(Write write) throws IOException {
        JournalEntry entry = write.entry();
        int start = buffer.position();
        int end = start + JournalEntry.HEADER_BYTES + entry.length();
        entry.write(buffer.putInt(0).putLong(generation));
        if (entry.length() > 0) {
            try (CachedFile.Pin pin = write.source().pin()) {
                pin.file().readFully(buffer.limit(end), entry.position());
            }
        }
        crc.reset();
        crc.update(buffer.limit(end).position(start + Integer.BYTES));
        buffer.putInt(start, (int) crc.getValue()).limit(buffer.capacity());
    }

    private int drain(long at) throws IOException {
        int length = buffer.flip().limit();
        usedBytes[slot(generation)] = Math.max(usedBytes[slot(generation)], at + length);
        fileOf(generation).write(buffer, at);
        buffer.clear();
        return length;
    }

    /** Moves to the other file, whose entries a checkpoint must have made needless. */
    public synchronized void nextGeneration() {
        generation++;
        position = 0;
    }

    /** Whether the file in use was never written out, so that each sync needs new blocks. */
    public boolean isShorterThan(long sizeBytes) throws IOException {
        return fileOf(generation).size() < sizeBytes;
    }

    /** Writes the idle file out to its full size. Not to be called while another thread may switch to it. */
    public void prepareNext(long sizeBytes) throws IOException {
        DiskFile next = fileOf(generation + 1);
        if (next.size() < sizeBytes) {
            next.fillTo(sizeBytes);
            next.sync();
        }
    }

    /** Overwrites the idle file's entries with zeros. Not to be called while another thread may switch to it. */
    public void scrubIdle() throws IOException {
        DiskFile idle = fileOf(generation + 1);
        idle.writeZeros(0, Math.min(idle.size(), usedBytes[slot(generation + 1)]));
        idle.sync();
        usedBytes[slot(generation + 1)] = 0;
    }

    /** Passes on a generation's entries in order, up to the first that is torn or left from another. */
    public static void replay(Folder folder, long generation, Consumer<Replayed> into) throws IOException {
        if (!folder.has(fileName(generation))) {
            return;
        }
        try (DiskFile file = folder.open(fileName(generation))) {
            long position = 0;
            ByteBuffer block;
            do {
                // An idle broker's journal is empty, so begin with the little that shows that.
                block = ByteBuffer.allocate(JournalEntry.HEADER_BYTES);
                if (file.read(block, position) < block.capacity() || block.getLong(Integer.BYTES) != generation) {
                    return;
                }
                block = ByteBuffer.allocate((int) Math.min(2L * BUFFER_BYTES, file.size() - position));
                file.readFully(block, position);
                block.flip();
                for (Replayed next = take(block, generation); next != null; next = take(block, generation)) {
                    into.accept(next);
                }
                position += block.position();
            } while (block.position() > 0);
        }
    }

    /** Consumes the entry at the block's position, if a whole and valid one is there. */
    private static @Nullable Replayed take(ByteBuffer block, long generation) {
        ByteBuffer rest = block.slice();
        if (rest.remaining() < JournalEntry.HEADER_BYTES) {
            return null;
        }
        int storedCrc = rest.getInt();
        long storedGeneration = rest.getLong();
        JournalEntry entry = JournalEntry.read(rest);
        if (storedGeneration != generation || entry.length() < 0 || entry.length() > rest.remaining()) {
            return null;
        }
        int size = JournalEntry.HEADER_BYTES + entry.length();
        CRC32C actual = new CRC32C();
        actual.update(rest.slice(Integer.BYTES, size - Integer.BYTES));
        if ((int) actual.getValue() != storedCrc || entry.position() < 0 || entry.segment() < 0) {
            return null;
        }
        block.position(block.position() + size);
        return new Replayed(entry, rest.slice(JournalEntry.HEADER_BYTES, entry.length()));
    }

    @Override
    public void close() throws IOException {
        for (DiskFile file : files) {
            file.close();
        }
    }
}
