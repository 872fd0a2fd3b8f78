package dev.sololog.storage.log;

import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.storage.segment.SegmentFolder;
import dev.sololog.storage.segment.SegmentSwap;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Finishes the cleaning that a crash interrupted in a log's folder. Files that are not ours stay as they are. */
final class FolderSweep {
    private FolderSweep() {}

    /** Returns the base offsets of the segments that remain. */
    static NavigableSet<Long> sweep(SegmentFolder home, LogState checkpoint) throws IOException {
        List<String> names = home.folder().list();
        for (String name : names) {
            SegmentSwap swap = SegmentSwap.named(name);
            if (swap != null) {
                swap.finish(home, List.copyOf(baseOffsets(names)));
                return sweep(home, checkpoint);
            }
        }
        for (String name : names) {
            if (isLeftOver(name, SegmentFile.CLEANED) || isLeftOver(name, SegmentFile.DELETED)) {
                home.folder().delete(name);
            }
        }
        NavigableSet<Long> bases = baseOffsets(names);
        bases.add(checkpoint.active().baseOffset());
        Long firstKept = bases.floor(
                Math.min(checkpoint.startOffset(), checkpoint.active().baseOffset()));
        long keptFrom = firstKept == null ? 0 : firstKept;
        for (String name : names) {
            long baseOffset = baseOffsetOfAny(name);
            if (baseOffset >= 0 && baseOffset < keptFrom) {
                home.folder().delete(name);
            }
        }
        bases.headSet(keptFrom).clear();
        return bases;
    }

    private static NavigableSet<Long> baseOffsets(List<String> names) {
        NavigableSet<Long> bases = new TreeSet<>();
        for (String name : names) {
            bases.add(SegmentFile.LOG.baseOffsetOf(name));
        }
        bases.remove(-1L);
        return bases;
    }

    private static boolean isLeftOver(String name, String suffix) {
        if (!name.endsWith(suffix)) {
            return false;
        }
        return baseOffsetOfAny(name.substring(0, name.length() - suffix.length())) >= 0;
    }

    private static long baseOffsetOfAny(String name) {
        long baseOffset = -1;
        for (SegmentFile kind : SegmentFile.values()) {
            baseOffset = Math.max(baseOffset, kind.baseOffsetOf(name));
        }
        return baseOffset;
    }
}
