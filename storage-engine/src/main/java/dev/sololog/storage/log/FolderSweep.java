package dev.sololog.storage.log;

import static java.util.Objects.requireNonNull;

import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.storage.segment.SegmentFolder;
import dev.sololog.storage.segment.SegmentSwap;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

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
        while (firstKept != null && bases.first() < firstKept) {
            home.delete(requireNonNull(bases.pollFirst()));
        }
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
        String original = name.substring(0, name.length() - suffix.length());
        return Stream.of(SegmentFile.values()).anyMatch(kind -> kind.baseOffsetOf(original) >= 0);
    }
}
