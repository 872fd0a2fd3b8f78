package dev.sololog.storage.log;

import dev.sololog.storage.segment.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/** A log's segments, oldest first, the last one active. Readers take a snapshot; changes hold this monitor. */
public final class Segments {
    private volatile List<Segment> all;

    Segments(List<Segment> all) {
        this.all = List.copyOf(all);
    }

    public List<Segment> all() {
        return all;
    }

    public Segment active() {
        List<Segment> snapshot = all;
        return snapshot.get(snapshot.size() - 1);
    }

    /** The segment that would hold the offset, and all after it. */
    public List<Segment> from(long offset) {
        List<Segment> snapshot = all;
        int low = 0;
        int high = snapshot.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (snapshot.get(middle).baseOffset() <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return snapshot.subList(low, snapshot.size());
    }

    synchronized void replace(List<Segment> removed, List<Segment> added) {
        List<Segment> changed = new ArrayList<>(all);
        changed.removeAll(new HashSet<>(removed));
        changed.addAll(added);
        changed.sort(Comparator.comparingLong(Segment::baseOffset));
        all = List.copyOf(changed);
    }
}
