package dev.sololog.storage.disk;

import java.io.Closeable;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A file system in memory that keeps only the promises of {@link Disk}, and breaks everything else as its seed decides.
 *
 * <p>After {@link #cutPower} or {@link #kill} every operation fails until {@link #restart}, and files opened before
 * fail for good. Guarded by its own monitor; the hook runs outside it.
 */
public final class FakeDisk implements Disk {
    /** What an operation does. */
    public enum Action {
        OPEN,
        LIST,
        CREATE_DIRECTORY,
        RENAME,
        DELETE,
        SYNC_DIRECTORY,
        READ,
        WRITE,
        TRUNCATE,
        SYNC
    }

    /** One call. For an open file, the path is the one that it was opened by. */
    public record Operation(Action action, Path path) {
        public boolean isSync() {
            return action == Action.SYNC || action == Action.SYNC_DIRECTORY;
        }

        public String fileName() {
            return String.valueOf(path.getFileName());
        }
    }

    /** What a sync is for. */
    public enum SyncKind {
        JOURNAL,
        SEGMENT,
        DIRECTORY,
        CHECKPOINT,
        OTHER;

        static SyncKind of(Operation sync) {
            String name = sync.fileName();
            if (sync.action() == Action.SYNC_DIRECTORY) {
                return DIRECTORY;
            } else if (name.startsWith("journal.")) {
                return JOURNAL;
            } else if (name.startsWith("checkpoint")) {
                return CHECKPOINT;
            }
            return name.endsWith(".log") || name.endsWith(".log.cleaned") ? SEGMENT : OTHER;
        }
    }

    private interface Effect<T> {
        T run() throws IOException;
    }

    private final Random random;
    private final FakeDirectory root = new FakeDirectory();
    private final Set<Path> locks = new HashSet<>();
    private final Set<SyncKind> ignoredSyncs = new HashSet<>();
    private final Set<Handle> handles = new HashSet<>();
    private volatile Consumer<Operation> hook = operation -> {};
    private Predicate<Operation> refused = operation -> false;
    private Predicate<Operation> failingSync = operation -> false;
    private long operations;
    private long stopAtOperation = Long.MAX_VALUE;
    private Runnable stop;
    private long capacityBytes = 1L << 40;
    private long usedBytes;
    private boolean down;

    public FakeDisk(long seed) {
        random = new Random(seed);
    }

    /** Ends the process, and loses any part of what is unsynced. */
    public synchronized void cutPower() {
        kill();
        root.cutPower(random);
        usedBytes = root.sizeBytes();
    }

    /** Ends the process, as {@code kill -9} does. The page cache survives, and a later power cut may still lose it. */
    public synchronized void kill() {
        down = true;
        stopAtOperation = Long.MAX_VALUE;
        locks.clear();
        List.copyOf(handles).forEach(Handle::close);
    }

    /** Lets that many more operations succeed, and cuts the power in place of the next. */
    public synchronized void cutPowerAfter(long count) {
        stopAtOperation = operations + count;
        stop = this::cutPower;
    }

    public synchronized void killAfter(long count) {
        stopAtOperation = operations + count;
        stop = this::kill;
    }

    /** Begins a new process. Whatever is left of the old one must have stopped. */
    public synchronized void restart() {
        down = false;
    }

    public synchronized boolean isDown() {
        return down;
    }

    /** Fails one sync as Linux does: a file's pages turn clean and stay readable, but need not reach the disk. */
    public synchronized void failNextSync(Predicate<Operation> which) {
        failingSync = which;
    }

    /** Reports success for these syncs and does nothing, as if the code had left them out. */
    public synchronized void ignoreSyncs(SyncKind kind) {
        ignoredSyncs.add(kind);
    }

    /** Fails these operations with a plain error and no effect, from now on. */
    public synchronized void refuse(Predicate<Operation> which) {
        refused = which;
    }

    /** Resizes the volume so that this much is free. A deleted file takes space until it is closed. */
    public synchronized void setUsableBytes(long bytes) {
        capacityBytes = usedBytes + bytes;
    }

    /** Calls off all coming faults, and makes room. */
    public synchronized void heal() {
        stopAtOperation = Long.MAX_VALUE;
        failingSync = operation -> false;
        refused = operation -> false;
        capacityBytes = 1L << 40;
    }

    /** Runs the hook before each operation; for a sync, once that has chosen its bytes, so later writes miss it. */
    public void onOperation(Consumer<Operation> hook) {
        this.hook = hook;
    }

    public synchronized long operations() {
        return operations;
    }

    public synchronized int openFiles() {
        return handles.size();
    }

    /** All files in a folder and below it, in order. */
    public synchronized List<Path> filesUnder(Path path) {
        return find(path) instanceof FakeDirectory directory
                ? directory.names().stream()
                        .sorted()
                        .flatMap(name -> filesUnder(path.resolve(name)).stream())
                        .toList()
                : List.of(path);
    }

    /** What a read would find. It counts as no operation. */
    public synchronized byte[] contentOf(Path path) {
        FakeFile file = (FakeFile) find(path);
        ByteBuffer content = ByteBuffer.allocate((int) file.sizeBytes());
        file.read(content, 0);
        return content.array();
    }

    @Override
    public DiskFile open(Path path) throws IOException {
        return perform(Action.OPEN, path, () -> {
            if (find(path) == null) {
                add(path, new FakeFile());
            }
            if (!(find(path) instanceof FakeFile file)) {
                throw new IOException(path + ": Is a directory");
            }
            return new Handle(path, file);
        });
    }

    @Override
    public synchronized boolean exists(Path path) {
        return find(path) != null;
    }

    @Override
    public List<String> list(Path path) throws IOException {
        return perform(Action.LIST, path, () -> {
            List<String> names = directory(path).names();
            Collections.shuffle(names, random);
            return names;
        });
    }

    @Override
    public void createDirectory(Path path) throws IOException {
        perform(Action.CREATE_DIRECTORY, path, () -> {
            if (find(path) != null) {
                throw new FileAlreadyExistsException(path.toString());
            }
            return add(path, new FakeDirectory());
        });
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        if (!from.getParent().equals(to.getParent())) {
            throw new UnsupportedOperationException("Only renames within one directory are modelled");
        }
        perform(Action.RENAME, from, () -> {
            FakeNode node = find(from);
            if (node == null) {
                throw new NoSuchFileException(from.toString());
            }
            unlinked(find(to));
            directory(to.getParent()).link(nameOf(to), node);
            return node;
        });
    }

    @Override
    public void delete(Path path) throws IOException {
        perform(Action.DELETE, path, () -> {
            FakeNode node = find(path);
            if (node instanceof FakeDirectory directory && !directory.names().isEmpty()) {
                throw new IOException(path + ": Directory not empty");
            }
            if (node != null) {
                unlinked(node);
                directory(path.getParent()).unlink(nameOf(path));
            }
            return node;
        });
    }

    @Override
    public void syncDirectory(Path path) throws IOException {
        Operation operation = new Operation(Action.SYNC_DIRECTORY, path);
        perform(operation.action(), path, () -> sync(operation, directory(path)));
    }

    @Override
    public synchronized Closeable tryLock(Path file) throws IOException {
        open(file).close();
        Handle holder = new Handle(file, (FakeFile) find(file));
        if (!locks.add(file)) {
            holder.close();
            return null;
        }
        return () -> unlock(holder);
    }

    private synchronized void unlock(Handle holder) {
        if (handles.contains(holder)) {
            locks.remove(holder.path);
            holder.close();
        }
    }

    @Override
    public synchronized Space space(Path directory) {
        return new Space(capacityBytes, usableBytes());
    }

    @Override
    public synchronized long sizeOfTree(Path path) throws IOException {
        if (find(path) instanceof FakeFile file) {
            return file.sizeBytes();
        }
        long size = 0;
        for (String name : directory(path).names()) {
            size += sizeOfTree(path.resolve(name));
        }
        return size;
    }

    private long usableBytes() {
        return Math.max(0, capacityBytes - usedBytes);
    }

    private <T> T perform(Action action, Path path, Effect<T> effect) throws IOException {
        Operation operation = new Operation(action, path);
        if (!operation.isSync()) {
            hook.accept(operation);
        }
        T result;
        synchronized (this) {
            if (!down && operations++ >= stopAtOperation) {
                stop.run();
            }
            if (down || refused.test(operation)) {
                throw new IOException(path + (down ? ": The machine is down" : ": Operation refused"));
            }
            result = effect.run();
        }
        if (operation.isSync()) {
            hook.accept(operation);
        }
        return result;
    }

    private FakeNode sync(Operation operation, FakeNode node) throws SyncFailedException {
        if (failingSync.test(operation)) {
            failingSync = later -> false;
            node.failSync(random);
            throw new SyncFailedException("Input/output error");
        }
        if (!ignoredSyncs.contains(SyncKind.of(operation))) {
            node.sync();
        }
        return node;
    }

    private FakeNode add(Path path, FakeNode node) throws IOException {
        FakeDirectory parent = directory(path.getParent());
        if (usableBytes() == 0) {
            throw noSpace();
        }
        parent.link(nameOf(path), node);
        return node;
    }

    private void unlinked(FakeNode node) {
        if (node instanceof FakeFile file) {
            release(file);
        }
    }

    private void release(FakeFile file) {
        if (--file.references == 0) {
            usedBytes -= file.sizeBytes();
        }
    }

    private FakeNode find(Path path) {
        FakeNode node = root;
        for (Path name : path.toAbsolutePath()) {
            node = node instanceof FakeDirectory directory ? directory.get(name.toString()) : null;
        }
        return node;
    }

    private FakeDirectory directory(Path path) throws NoSuchFileException {
        if (find(path) instanceof FakeDirectory directory) {
            return directory;
        }
        throw new NoSuchFileException(path.toString());
    }

    private static String nameOf(Path path) {
        return path.getFileName().toString();
    }

    private static IOException noSpace() {
        return new IOException("No space left on device");
    }

    private final class Handle implements DiskFile {
        private final Path path;
        private final FakeFile file;

        Handle(Path path, FakeFile file) {
            this.path = path;
            this.file = file;
            file.references++;
            handles.add(this);
        }

        private <T> T use(Action action, Effect<T> effect) throws IOException {
            return perform(action, path, () -> {
                requireOpen();
                return effect.run();
            });
        }

        private void requireOpen() throws ClosedChannelException {
            if (!handles.contains(this)) {
                throw new ClosedChannelException();
            }
        }

        @Override
        public int read(ByteBuffer into, long position) throws IOException {
            return use(Action.READ, () -> file.read(into, (int) Math.min(position, Integer.MAX_VALUE)));
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            use(Action.WRITE, () -> {
                long before = file.sizeBytes();
                int fitting = (int) Math.max(0, Math.min(from.remaining(), before + usableBytes() - position));
                if (fitting > 0) {
                    file.write(from, fitting, Math.toIntExact(position));
                    usedBytes += file.sizeBytes() - before;
                }
                if (from.hasRemaining()) {
                    throw noSpace();
                }
                return file;
            });
        }

        @Override
        public long size() throws IOException {
            synchronized (FakeDisk.this) {
                requireOpen();
                return file.sizeBytes();
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            use(Action.TRUNCATE, () -> {
                if (size < file.sizeBytes()) {
                    usedBytes -= file.sizeBytes() - size;
                    file.truncate((int) size);
                }
                return file;
            });
        }

        @Override
        public void sync() throws SyncFailedException {
            try {
                use(Action.SYNC, () -> FakeDisk.this.sync(new Operation(Action.SYNC, path), file));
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
            synchronized (FakeDisk.this) {
                if (handles.remove(this)) {
                    release(file);
                }
            }
        }
    }
}
