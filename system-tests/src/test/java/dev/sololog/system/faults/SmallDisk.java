package dev.sololog.system.faults;

import dev.sololog.storage.disk.Disk;
import dev.sololog.storage.disk.DiskFile;
import dev.sololog.storage.disk.LocalDisk;
import dev.sololog.system.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The real disk, as if the data folder had a small volume to itself. Its monitor guards the accounts. */
final class SmallDisk implements Disk {
    private static final long BLOCK_BYTES = 4096;

    /** The blocks of one file or folder, which follow it through a rename. */
    private static final class Blocks {
        long bytes;
    }

    private final Disk real = new LocalDisk();
    private final Map<Path, Blocks> blocks = new HashMap<>();
    private long totalBytes = Long.MAX_VALUE;
    private long usedBytes;

    SmallDisk(Path folder, long totalBytes) throws IOException {
        for (Path file : Folders.files(folder)) {
            setSize(blocksOf(file), Files.size(file));
            setSize(blocksOf(file.getParent()), BLOCK_BYTES);
        }
        resize(totalBytes);
    }

    synchronized void resize(long bytes) {
        totalBytes = bytes;
    }

    private synchronized Blocks blocksOf(Path path) {
        return blocks.computeIfAbsent(path, unknown -> new Blocks());
    }

    private synchronized void setSize(Blocks owned, long sizeBytes) {
        long bytes = (sizeBytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
        usedBytes += bytes - owned.bytes;
        owned.bytes = bytes;
    }

    /** Grows as far towards the size as there is room, and returns how far that is. */
    private synchronized long grow(Blocks owned, long sizeBytes) {
        long granted = Math.min(sizeBytes, owned.bytes + space(null).usableBytes());
        setSize(owned, Math.max(owned.bytes, granted));
        return granted;
    }

    private static IOException full() {
        return new IOException("No space left on device");
    }

    @Override
    public synchronized Space space(Path directory) {
        return new Space(totalBytes, Math.max(0, totalBytes - usedBytes) / BLOCK_BYTES * BLOCK_BYTES);
    }

    @Override
    public DiskFile open(Path file) throws IOException {
        return new Counted(real.open(file), blocksOf(file));
    }

    @Override
    public boolean exists(Path path) {
        return real.exists(path);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return real.list(directory);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        if (grow(blocksOf(directory), BLOCK_BYTES) < BLOCK_BYTES) {
            throw full();
        }
        real.createDirectory(directory);
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        real.rename(from, to);
        setSize(blocksOf(to), 0);
        blocks.put(to, blocksOf(from));
        blocks.remove(from);
    }

    @Override
    public synchronized void delete(Path path) throws IOException {
        real.delete(path);
        setSize(blocksOf(path), 0);
        blocks.remove(path);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        real.syncDirectory(directory);
    }

    @Override
    public long sizeOfTree(Path directory) throws IOException {
        return real.sizeOfTree(directory);
    }

    @Override
    public Closeable tryLock(Path file) throws IOException {
        return real.tryLock(file);
    }

    private final class Counted implements DiskFile {
        private final DiskFile file;
        private final Blocks owned;

        Counted(DiskFile file, Blocks owned) {
            this.file = file;
            this.owned = owned;
        }

        /** Writes what fits before it fails, as a real file system does. */
        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            long end = position + from.remaining();
            long granted = grow(owned, end);
            if (granted < end) {
                file.write(from.slice(from.position(), (int) Math.max(0, granted - position)), position);
                throw full();
            }
            file.write(from, position);
        }

        @Override
        public void truncate(long size) throws IOException {
            file.truncate(size);
            setSize(owned, file.size());
        }

        @Override
        public int read(ByteBuffer into, long position) throws IOException {
            return file.read(into, position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void sync() throws SyncFailedException {
            file.sync();
        }

        @Override
        public FileChannel channel() {
            return file.channel();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
