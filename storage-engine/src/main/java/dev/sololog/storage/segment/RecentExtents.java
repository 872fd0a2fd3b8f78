package dev.sololog.storage.segment;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a segment that were written or checked so recently that they may go to a socket unread. Forgetting
 * one costs only a check. Guarded by its own monitor.
 */
final class RecentExtents {
    private static final int MAX_EXTENTS = 8;

    private record Dated(Extent extent, long since) {}

    private final Recency recency;
    private final List<Dated> extents = new ArrayList<>(0);

    RecentExtents(Recency recency) {
        this.recency = recency;
    }

    synchronized void add(Extent added) {
        recency.count(added.sizeBytes());
        long now = recency.now();
        for (int i = extents.size() - 1; i >= 0; i--) {
            Dated known = extents.get(i);
            if (known.extent().toPosition() == added.fromPosition() && now - known.since() < Recency.LIFETIME / 4) {
                extents.remove(i);
                extents.add(new Dated(known.extent().through(added), known.since()));
                return;
            }
        }
        extents.removeIf(known -> now - known.since() >= Recency.LIFETIME);
        if (extents.size() == MAX_EXTENTS) {
            extents.remove(0);
        }
        extents.add(new Dated(added, now));
    }

    /** The recent bytes around an offset, as far as they go on without a break. */
    synchronized @Nullable Extent around(long offset) {
        long now = recency.now();
        Extent found = null;
        for (Dated known : extents) {
            Extent extent = known.extent();
            if (now - known.since() >= Recency.LIFETIME) {
                continue;
            }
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
}
