package dev.sololog.storage.disk;

import dev.sololog.storage.disk.FakeDisk.Action;
import dev.sololog.storage.disk.FakeDisk.Effect;
import dev.sololog.storage.disk.FakeDisk.Operation;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** An open file of a {@link FakeDisk}. Guarded by that disk's monitor. */
final class FakeHandle implements DiskFile {
    private final FakeDisk disk;
    private final FakeVolume volume;
    private final Path path;
    private final FakeFile file;
    private boolean closed;

    FakeHandle(FakeDisk disk, FakeVolume volume, Path path, FakeFile file) {
        this.disk = disk;
        this.volume = volume;
        this.path = path;
        this.file = file;
        file.references++;
    }

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
        return use(Action.READ, () -> file.read(into, (int) Math.min(position, Integer.MAX_VALUE)));
    }

    @Override
    public void write(ByteBuffer from, long position) throws IOException {
        use(Action.WRITE, () -> volume.write(file, from, position));
    }

    @Override
    public long size() throws IOException {
        synchronized (disk) {
            requireOpen();
            return file.sizeBytes();
        }
    }

    @Override
    public void truncate(long size) throws IOException {
        use(Action.TRUNCATE, () -> volume.truncate(file, size));
    }

    @Override
    public void sync() throws SyncFailedException {
        try {
            use(Action.SYNC, () -> disk.sync(new Operation(Action.SYNC, path), file));
        } catch (IOException e) {
            throw new SyncFailedException(e.getMessage());
        }
    }

    @Override
    public FileChannel channel() {
        return null;
    }

    @Override
    public void close() {
        synchronized (disk) {
            if (!closed) {
                closed = true;
                disk.closed(this);
                volume.release(file);
            }
        }
    }

    private <T> T use(Action action, Effect<T> effect) throws IOException {
        return disk.perform(action, path, () -> {
            requireOpen();
            return effect.run();
        });
    }

    private void requireOpen() throws ClosedChannelException {
        if (closed) {
            throw new ClosedChannelException();
        }
    }
}
