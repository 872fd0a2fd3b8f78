package dev.sololog.storage.segment;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.disk.CachedFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the whole batches that one read may return from a segment: they start with the batch that holds {@code offset},
 * begin below the offset {@code bound}, and fit in {@code maxBytes}.
 *
 * @param atLeastOne whether a first batch that exceeds the size is returned anyway
 */
public record ExtentFinder(long offset, long bound, int maxBytes, boolean atLeastOne) {
    private static final int WINDOW_BYTES = 4096 + 2 * RecordBatch.HEADER_BYTES;

    /**
     * Reads only batch headers, from the page cache. Returns null unless the offset lies in one of the segment's
     * {@link RecentExtents}.
     */
    public @Nullable Extent findRecent(Segment segment) throws IOException {
        Extent recent = segment.recentAround(offset);
        if (recent == null) {
            return null;
        }
        try (CachedFile.Pin pin = segment.file().pin()) {
            long start = startOfSearch(segment, recent);
            FileWindow window = new FileWindow(
                    (into, position) -> {
                        if (!segment.readLastWrites(into, position)) {
                            pin.file().read(into, position);
                        }
                    },
                    start,
                    recent.toPosition(),
                    WINDOW_BYTES);
            RecordBatch first = window.header(start);
            while (first != null && first.lastOffset() < offset) {
                start += first.sizeInBytes();
                first = window.header(start);
            }
            if (first == null) {
                return null;
            }
            segment.recent().noteRead(first.baseOffset(), start);
            if (!fits(first, 0)) {
                return nothingAt(start);
            }
            Extent found = new Extent(start, start + first.sizeInBytes(), offset, first.nextOffset());
            return recent.toOffset() <= bound && recent.toPosition() - start <= maxBytes
                    ? found.through(recent)
                    : extend(segment, window, found, recent.toPosition());
        }
    }

    /** Readers that follow the end of a log begin where the last of them did, or just after, and need no index. */
    private long startOfSearch(Segment segment, Extent recent) throws IOException {
        long lastRead = segment.recent().lastReadAtOrBefore(offset);
        return lastRead >= Math.max(recent.fromPosition(), recent.toPosition() - WINDOW_BYTES)
                        && lastRead < recent.toPosition()
                ? lastRead
                : indexedStart(segment, offset, recent.toPosition(), recent.fromPosition());
    }

    /** Adds the batches that fit after the first, using the index to jump over most of them. */
    private @Nullable Extent extend(Segment segment, FileWindow window, Extent first, long endPosition)
            throws IOException {
        long start = first.fromPosition();
        long end = indexedStart(segment, bound - 1, Math.min(start + maxBytes, endPosition - 1), first.toPosition());
        long nextOffset = first.toOffset();
        while (end < endPosition) {
            RecordBatch batch = window.header(end);
            if (batch == null) {
                return null;
            }
            if (!fits(batch, end - start)) {
                return new Extent(start, end, offset, batch.baseOffset());
            }
            end += batch.sizeInBytes();
            nextOffset = batch.nextOffset();
        }
        return new Extent(start, end, offset, nextOffset);
    }

    private static long indexedStart(Segment segment, long offset, long position, long atLeast) throws IOException {
        SegmentIndex.OffsetPosition place = segment.index().floor(offset, position);
        return place == null ? atLeast : Math.max(atLeast, place.position());
    }

    /**
     * Reads and checks each batch, which also brings it into the page cache. Stops before damage, and throws only if
     * the damage is where the read begins. Returns null if the segment holds nothing from the offset on.
     */
    public @Nullable Extent findChecked(Segment segment, SegmentIndex index, BatchScanner.Epochs epochs)
            throws IOException {
        try (BatchScanner scanner = BatchScanner.near(segment, index, offset, false, epochs)) {
            if (!scanner.nextFrom(offset)) {
                return null;
            }
            long start = scanner.batchPosition();
            if (!fits(scanner.header(), 0)) {
                return nothingAt(start);
            }
            Extent found;
            do {
                found = new Extent(
                        start, scanner.position(), offset, scanner.header().nextOffset());
            } while (scanner.position() - start < maxBytes
                    && scanner.next()
                    && fits(scanner.header(), scanner.batchPosition() - start));
            segment.markRecent(found);
            return found;
        }
    }

    private boolean fits(RecordBatch batch, long bytesBefore) {
        return batch.baseOffset() < bound
                && (bytesBefore + batch.sizeInBytes() <= maxBytes || (bytesBefore == 0 && atLeastOne));
    }

    private Extent nothingAt(long position) {
        return new Extent(position, position, offset, offset);
    }
}
