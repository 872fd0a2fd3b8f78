package dev.sololog.storage.disk;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that is opened on use and stays open while pinned, even once deleted. Guarded by its own monitor. */
public final class CachedFile {
    private static final Logger LOG = LoggerFactory.getLogger(CachedFile.class);

    private final HandleCache cache;
    private final Folder folder;
    private String name;
    private @Nullable DiskFile handle;
    private int pins;
    private boolean usedLately;
    private boolean retired;

    CachedFile(HandleCache cache, Folder folder, String name) {
        this.cache = cache;
        this.folder = folder;
        this.name = name;
    }

    /** Keeps the file open until closed, exactly once. */
    public final class Pin implements AutoCloseable {
        private final DiskFile file;

        private Pin(DiskFile file) {
            this.file = file;
        }

        public DiskFile file() {
            return file;
        }

        @Override
        public void close() {
            unpin();
        }
    }

    public Pin pin() throws IOException {
        DiskFile file;
        boolean opened;
        synchronized (this) {
            if (retired) {
                throw new RetiredFileException(path());
            }
            opened = handle == null;
            if (handle == null) {
                handle = folder.open(name);
            }
            file = handle;
            pins++;
            usedLately = true;
        }
        if (opened) {
            cache.opened(this);
        }
        return new Pin(file);
    }

    public void sync() throws IOException {
        try (Pin pin = pin()) {
            pin.file().sync();
        }
    }

    public synchronized String name() {
        return name;
    }

    public synchronized Path path() {
        return folder.path().resolve(name);
    }

    public synchronized void moveTo(String newName) throws IOException {
        folder.rename(name, newName);
        name = newName;
    }

    /** Refuses new pins, and closes the file when the last one goes. */
    public void retire() {
        synchronized (this) {
            retired = true;
            if (pins == 0) {
                closeHandle();
            }
        }
        cache.retired(this);
    }

    synchronized boolean closeIfIdle() {
        boolean idle = pins == 0 && !usedLately;
        usedLately = false;
        if (idle) {
            closeHandle();
        }
        return idle;
    }

    private synchronized void unpin() {
        if (--pins == 0 && retired) {
            closeHandle();
        }
    }

    private void closeHandle() {
        try {
            if (handle != null) {
                handle.close();
            }
        } catch (IOException e) {
            LOG.warn("Could not close {}: {}", path(), e.toString());
        }
        handle = null;
    }
}
