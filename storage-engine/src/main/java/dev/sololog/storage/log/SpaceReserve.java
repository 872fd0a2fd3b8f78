package dev.sololog.storage.log;

import dev.sololog.storage.disk.DiskFile;
import dev.sololog.storage.disk.Folder;
import java.io.IOException;
import java.io.SyncFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file of zeros that is given up when the disk fills, so that the writes which free space can still be made durable.
 * Clients' writes are refused until it can be taken back. Guarded by its own monitor.
 */
final class SpaceReserve {
    private static final Logger LOG = LoggerFactory.getLogger(SpaceReserve.class);
    private static final String FILE = "reserve";

    /** Work that may be repeated. */
    interface Write {
        void run() throws IOException;
    }

    private final Folder root;
    private final long sizeBytes;
    private volatile boolean diskFull;
    private boolean held;

    SpaceReserve(Folder root, long sizeBytes) {
        this.root = root;
        this.sizeBytes = sizeBytes;
    }

    boolean isDiskFull() {
        return diskFull;
    }

    /** Gives the reserve up if a write of that size lacks room. Returns whether trying again is worthwhile. */
    synchronized boolean releaseIfShort(long neededBytes) {
        try {
            if (diskFull || root.space().usableBytes() > neededBytes + sizeBytes) {
                return false;
            }
            diskFull = true;
            held = false;
            LOG.error(
                    "The disk under {} is full. Producers are refused until there is room: delete a topic, lower its"
                            + " retention or grow the volume. Reads go on.",
                    root.path());
            root.delete(FILE);
            return true;
        } catch (IOException e) {
            LOG.warn("Could not release {}: {}", root.path().resolve(FILE), e.toString());
            return false;
        }
    }

    /** Does a write that the broker cannot do without, drawing on the reserve if need be. */
    void drawOnFor(Write write) throws IOException {
        boolean wasFull = diskFull;
        try {
            write.run();
        } catch (IOException e) {
            if (e instanceof SyncFailedException || !(releaseIfShort(0) || diskFull != wasFull)) {
                throw e;
            }
            write.run();
        }
    }

    /** Takes the reserve, once the disk has room for it and as much again. */
    synchronized void restore() throws IOException {
        if (held || root.space().usableBytes() <= 2 * sizeBytes) {
            return;
        }
        try (DiskFile file = root.open(FILE)) {
            file.fillTo(sizeBytes);
        }
        held = true;
        if (diskFull) {
            diskFull = false;
            LOG.info("The disk under {} has room again, and producers are accepted", root.path());
        }
    }
}
