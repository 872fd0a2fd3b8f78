package dev.sololog.storage.log;

import dev.sololog.storage.disk.DiskFile;
import dev.sololog.storage.disk.Folder;
import java.io.IOException;
import java.io.SyncFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Two files of zeros that are given up in turn when the disk fills. The first stops clients' writes and leaves room for
 * the broker's own, such as offset commits. The last stops those too, so that what frees space can still be made
 * durable. Guarded by its own monitor.
 */
final class SpaceReserve {
    private static final Logger LOG = LoggerFactory.getLogger(SpaceReserve.class);
    private static final String FIRST = "reserve";
    private static final String LAST = "reserve.last";

    /** Work that may be repeated. */
    interface Write {
        void run() throws IOException;
    }

    private enum Room {
        FOR_ALL,
        FOR_THE_BROKER,
        FOR_FREEING_SPACE
    }

    private final Folder root;
    private final long sizeBytes;
    private volatile Room room = Room.FOR_ALL;
    /** Start-up has transactions to finish, whatever room there is. */
    private volatile boolean startingUp = true;

    private boolean held;

    SpaceReserve(Folder root, long sizeBytes) {
        this.root = root;
        this.sizeBytes = sizeBytes;
    }

    boolean isDiskFull() {
        return room != Room.FOR_ALL;
    }

    boolean refuses(Origin origin) {
        return origin == Origin.CLIENT ? isDiskFull() : room == Room.FOR_FREEING_SPACE && !startingUp;
    }

    /** Gives up the next file if a write of that size lacks room. Returns whether trying again is worthwhile. */
    synchronized boolean releaseIfShort(long neededBytes) {
        try {
            long spareBytes = root.space().usableBytes() - neededBytes;
            if (room == Room.FOR_ALL && spareBytes <= sizeBytes) {
                room = root.has(LAST) ? Room.FOR_THE_BROKER : Room.FOR_FREEING_SPACE;
                held = false;
                LOG.error(
                        "The disk under {} is full. Producers are refused until there is room: delete a topic, lower"
                                + " its retention or grow the volume. Reads go on.",
                        root.path());
                root.delete(FIRST);
                return true;
            }
            return room == Room.FOR_THE_BROKER && spareBytes <= sizeBytes / 8 && releaseLast();
        } catch (IOException e) {
            LOG.warn("Could not release the reserve in {}: {}", root.path(), e.toString());
            return false;
        }
    }

    private boolean releaseLast() throws IOException {
        room = Room.FOR_FREEING_SPACE;
        LOG.error(
                "The disk under {} is still full, so groups and transactions are refused too. Deleting topics and"
                        + " retention go on.",
                root.path());
        root.delete(LAST);
        return true;
    }

    /** Does a write that the broker cannot do without, drawing on the reserve if need be. */
    void drawOnFor(Write write) throws IOException {
        while (true) {
            Room before = room;
            try {
                write.run();
                return;
            } catch (IOException e) {
                if (e instanceof SyncFailedException || !(room != before || releaseIfShort(0))) {
                    throw e;
                }
            }
        }
    }

    /** Takes back as much of the reserve as the disk has room for, with room to spare. */
    synchronized void restore() throws IOException {
        startingUp = false;
        if (held) {
            return;
        }
        long usableBytes = root.space().usableBytes();
        if (usableBytes > 2 * sizeBytes) {
            take(LAST);
            take(FIRST);
            held = true;
            if (isDiskFull()) {
                room = Room.FOR_ALL;
                LOG.info("The disk under {} has room again, and producers are accepted", root.path());
            }
        } else if (room == Room.FOR_FREEING_SPACE && usableBytes > sizeBytes - sizeBytes / 4) {
            take(LAST);
            room = Room.FOR_THE_BROKER;
        }
    }

    private void take(String name) throws IOException {
        try (DiskFile file = root.open(name)) {
            file.fillTo(sizeBytes / 2);
        }
    }
}
