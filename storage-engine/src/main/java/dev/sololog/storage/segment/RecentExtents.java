package dev.sololog.storage.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a segment that were written or validated so recently that a fetch may send them with sendfile, without
 * validating them again. Forgetting an extent costs only that validation. Every partition has an instance, so extents
 * are packed into longs. Guarded by its own monitor.
 */
final class RecentExtents {
    private static final int MAX_EXTENTS = 8;
    /** The longs per extent: its two positions, its two offsets relative to the base offset, and when it was added. */
    private static final int LONGS = 3;

    private static final long[] NONE = {};

    private final long baseOffset;
    /** The extent that was most recently added or extended comes last. */
    private long[] extents = NONE;

    /** The relative offset and the position of the batch at which a read last began. It needs no lock. */
    private volatile long lastRead;

    RecentExtents(long baseOffset) {
        this.baseOffset = baseOffset;
    }

    synchronized void add(Extent added, long now) {
        for (int at = extents.length - LONGS; at >= 0; at -= LONGS) {
            long since = since(at);
            if (low(extents[at]) == added.fromPosition() && now - since < Recency.LIFETIME / 4) {
                replace(at, extent(at).through(added), since);
                return;
            }
        }
        int at = 0;
        while (at < extents.length && isRecent(at, now)) {
            at += LONGS;
        }
        if (at == MAX_EXTENTS * LONGS) {
            at = 0;
        } else if (at == extents.length) {
            extents = Arrays.copyOf(extents, at + LONGS);
        }
        replace(at, added, now);
    }

    /** Removes one extent, and puts another at the end. */
    private void replace(int at, Extent extent, long since) {
        int last = extents.length - LONGS;
        System.arraycopy(extents, at + LONGS, extents, at, last - at);
        extents[last] = pack(extent.fromPosition(), extent.toPosition());
        extents[last + 1] = pack(Math.max(0, extent.fromOffset() - baseOffset), extent.toOffset() - baseOffset);
        extents[last + 2] = since;
    }

    /** The recent extent that holds the offset, joined with the recent extents that directly follow it, or null. */
    synchronized @Nullable Extent around(long offset, long now) {
        Extent found = null;
        for (int at = 0; at < extents.length; at += LONGS) {
            if (!isRecent(at, now)) {
                continue;
            }
            Extent extent = extent(at);
            if (found != null && extent.fromPosition() == found.toPosition()) {
                found = found.through(extent);
            } else if (extent.fromOffset() <= offset
                    && offset < extent.toOffset()
                    && (found == null || extent.toPosition() > found.toPosition())) {
                found = extent;
            }
        }
        return found;
    }

    void noteRead(long batchOffset, long position) {
        lastRead = pack(batchOffset - baseOffset, position);
    }

    /** The position at which a read last began, or -1 if that batch is past the offset. */
    long lastReadAtOrBefore(long offset) {
        long last = lastRead;
        return baseOffset + high(last) <= offset ? low(last) : -1;
    }

    private boolean isRecent(int at, long now) {
        return now - since(at) < Recency.LIFETIME;
    }

    private long since(int at) {
        return extents[at + 2];
    }

    private Extent extent(int at) {
        long positions = extents[at];
        long offsets = extents[at + 1];
        return new Extent(high(positions), low(positions), baseOffset + high(offsets), baseOffset + low(offsets));
    }

    private static long pack(long high, long low) {
        return high << Integer.SIZE | low;
    }

    private static long high(long packed) {
        return packed >>> Integer.SIZE;
    }

    private static long low(long packed) {
        return packed & 0xFFFF_FFFFL;
    }
}
