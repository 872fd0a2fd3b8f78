package dev.sololog.storage.segment;

import static java.util.Objects.requireNonNull;

import dev.sololog.protocol.record.Compression;
import dev.sololog.protocol.record.LargeBatches;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.memory.Loan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over a segment's file and validates each batch: its CRC, and the fields that the CRC does not cover (length,
 * offset and leader epoch). A corrupt length cannot cause a large allocation. Owned by one thread.
 */
public final class BatchScanner implements AutoCloseable {
    private static final int WINDOW_BYTES = 128 * 1024;
    /** Enough for a typical batch plus the bytes between the nearest index entry and that batch. */
    private static final int ONE_BATCH_WINDOW_BYTES = 36 * 1024;

    private static final int GIVE_WAY_EVERY_BYTES = 64 * 1024;

    /** Knows which leader epoch wrote an offset. */
    public interface Epochs {
        boolean admits(int epoch, long offset);
    }

    /** A rewrite holds the batch three times: as read, decompressed, and as written again. */
    private static final int COPIES_TO_REWRITE = 3;

    private final Segment segment;
    private final CachedFile.Pin pin;
    private final FileWindow window;
    private final Extent range;
    private final boolean hasGaps;
    /** Confirms each offset gap that compaction left. If null, any gap is accepted as long as offsets still rise. */
    private final @Nullable IndexCursor gapIndex;

    private final Epochs epochs;
    private final ByteBuffer headerBytes = ByteBuffer.allocate(RecordBatch.HEADER_BYTES);
    private final RecordBatch header = RecordBatch.at(headerBytes, 0);
    private long batchPosition;
    private long position;
    private long nextOffset;
    private long bytesSinceGivingWay;

    /** The last offset that the next batch must have, after a jump to an index entry; otherwise -1. */
    private long expectedLastOffset = -1;

    private @Nullable SegmentIndex index;

    /** Scans a range of the file, which must hold all the range's offsets unless {@code hasGaps} is set. */
    public BatchScanner(Segment segment, Extent range, boolean hasGaps, Epochs epochs) throws IOException {
        this(segment, range, hasGaps, epochs, WINDOW_BYTES);
    }

    private BatchScanner(Segment segment, Extent range, boolean hasGaps, Epochs epochs, int windowBytes)
            throws IOException {
        SegmentIndex known = segment.indexIfLoaded();
        this.gapIndex = hasGaps && known != null && known.hasVerifiedGapIndex() ? known.cursor() : null;
        this.segment = segment;
        this.pin = segment.file().pin();
        this.window = new FileWindow(pin.file()::read, range.fromPosition(), range.toPosition(), windowBytes);
        this.range = range;
        this.hasGaps = hasGaps;
        this.epochs = epochs;
        this.position = range.fromPosition();
        this.nextOffset = range.fromOffset();
    }

    /** Scans from the batch that holds the offset, or shortly before it. The segment's index must be verified. */
    public static BatchScanner near(Segment segment, SegmentIndex index, long offset, boolean oneBatch, Epochs epochs)
            throws IOException {
        SegmentSummary summary = index.summary();
        SegmentIndex.OffsetPosition place = index.floor(Math.min(offset, summary.nextOffset() - 1), Long.MAX_VALUE);
        Extent range = new Extent(0, summary.sizeBytes(), segment.baseOffset(), summary.nextOffset());
        BatchScanner scanner = new BatchScanner(
                segment,
                range,
                summary.compaction().hasGaps(),
                epochs,
                oneBatch ? ONE_BATCH_WINDOW_BYTES : WINDOW_BYTES);
        scanner.index = index;
        scanner.moveTo(place);
        return scanner;
    }

    private void moveTo(SegmentIndex.@Nullable OffsetPosition place) {
        position = place == null ? 0 : place.position();
        expectedLastOffset = place == null ? -1 : place.lastOffset();
    }

    /** Moves to the next batch. Returns false at the end, and at bytes that are no valid batch. */
    public boolean next() throws IOException {
        if (!isValidAt(position, !hasGaps || gapIndex != null)) {
            return false;
        }
        batchPosition = position;
        position += header.sizeInBytes();
        nextOffset = header.nextOffset();
        expectedLastOffset = -1;
        giveWay();
        return true;
    }

    /**
     * Yields the CPU now and then. A long scan seldom blocks, so a request thread that needs this core would otherwise
     * wait for the end of the time slice.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only a hint: nothing depends on it but latency.
    private void giveWay() {
        bytesSinceGivingWay += header.sizeInBytes();
        if (bytesSinceGivingWay >= GIVE_WAY_EVERY_BYTES) {
            bytesSinceGivingWay = 0;
            Thread.yield();
        }
    }

    /**
     * Moves to the next batch that ends at or past the offset. Skips damage wholly before the offset, and throws on any
     * other.
     */
    public boolean nextFrom(long offset) throws IOException {
        while (true) {
            if (next()) {
                if (nextOffset > offset) {
                    return true;
                }
            } else if (isAtEnd()) {
                return false;
            } else if (index != null && expectedLastOffset >= 0) {
                // The index entry points at damage. Go back one entry, since only the preceding batch tells at which
                // offset the damage begins.
                moveTo(index.floor(expectedLastOffset, position - 1));
            } else {
                Damage damage = skipDamage();
                if (damage.toOffset() > offset) {
                    throw new DamagedLogException(damage);
                }
            }
        }
    }

    public boolean isAtEnd() {
        return position >= range.toPosition();
    }

    /** After {@link #next} has stopped at bad bytes, moves to the next valid batch and returns what was skipped. */
    public Damage skipDamage() throws IOException {
        long from = position;
        long fromOffset = nextOffset;
        expectedLastOffset = -1;
        // Try the header's length first: a byte-by-byte search could find a batch embedded in a record's value.
        RecordBatch stated = window.header(from);
        long statedEnd = stated == null ? from + 1 : from + stated.sizeInBytes();
        long resume = statedEnd == range.toPosition() || isValidAt(statedEnd, false) ? statedEnd : from + 1;
        while (resume < range.toPosition() && !isValidAt(resume, false)) {
            resume = window.bytes(resume, RecordBatch.HEADER_BYTES) == null ? range.toPosition() : resume + 1;
        }
        position = resume;
        nextOffset = isAtEnd() ? range.toOffset() : header.baseOffset();
        return new Damage(segment.file().path(), from, position, fromOffset, nextOffset);
    }

    private boolean isValidAt(long at, boolean mustFollowOn) throws IOException {
        RecordBatch candidate = window.header(at);
        if (candidate == null || !fitsOffsets(candidate, at, mustFollowOn)) {
            return false;
        }
        headerBytes.put(0, requireNonNull(window.bytes(at, RecordBatch.HEADER_BYTES)), 0, RecordBatch.HEADER_BYTES);
        return hasValidCrc(at) && !(hasGaps && gapIndex == null && overlapsSuccessor(at));
    }

    private boolean fitsOffsets(RecordBatch batch, long at, boolean mustFollowOn) throws IOException {
        long indexedLastOffset = gapIndex == null ? expectedLastOffset : gapIndex.lastOffsetAt(at);
        boolean inPlace = indexedLastOffset >= 0
                ? batch.lastOffset() == indexedLastOffset
                : !mustFollowOn || batch.baseOffset() == nextOffset;
        return inPlace
                && batch.baseOffset() >= nextOffset
                && batch.lastOffset() >= batch.baseOffset()
                && batch.lastOffset() < range.toOffset()
                && epochs.admits(batch.leaderEpoch(), batch.baseOffset());
    }

    /**
     * Without an index entry to confirm a gap, only an overlap with the next batch reveals a base offset that is too
     * high.
     */
    private boolean overlapsSuccessor(long at) throws IOException {
        if (header.baseOffset() == nextOffset) {
            return false; // No gap precedes this batch, so any overlap is the next batch's fault.
        }
        RecordBatch successor = window.header(at + header.sizeInBytes());
        return successor != null
                && successor.baseOffset() >= nextOffset
                && successor.baseOffset() <= header.lastOffset();
    }

    private boolean hasValidCrc(long at) throws IOException {
        CRC32C crc = new CRC32C();
        long end = at + header.sizeInBytes();
        for (long from = at + RecordBatch.CRC_START; from < end; from += window.capacity()) {
            ByteBuffer piece = window.bytes(from, (int) Math.min(window.capacity(), end - from));
            if (piece == null) {
                return false;
            }
            crc.update(piece);
        }
        return (int) crc.getValue() == header.crc();
    }

    /** The current batch's header alone, valid until the scanner moves. */
    public RecordBatch header() {
        return header;
    }

    /** The whole current batch, valid until the scanner moves. */
    public RecordBatch batch() throws IOException {
        int size = header.sizeInBytes();
        ByteBuffer bytes = size <= window.capacity() ? window.bytes(batchPosition, size) : null;
        if (bytes == null) {
            bytes = ByteBuffer.allocate(size);
            pin.file().readFully(bytes, batchPosition);
            bytes.flip();
        }
        return RecordBatch.at(bytes, 0);
    }

    /** Work on a batch that keeps no reference to it afterwards. */
    public interface BatchWork<T> {
        T run(RecordBatch batch) throws IOException;
    }

    /**
     * Like {@link #batch}, for batches that may be large. A large batch is read under the {@link LargeBatches} lock, in
     * heap borrowed from the memory budget.
     *
     * @throws ShortOfMemoryException if the budget cannot lend that much
     */
    public <T> T withBatch(BatchWork<T> work) throws IOException {
        return withCopies(header.compression() == Compression.SNAPPY ? COPIES_TO_REWRITE : 1, work);
    }

    /** Like {@link #withBatch}, for work that may build a changed copy. */
    public <T> T withBatchToRewrite(BatchWork<T> work) throws IOException {
        return withCopies(COPIES_TO_REWRITE, work);
    }

    private <T> T withCopies(int copies, BatchWork<T> work) throws IOException {
        if (!LargeBatches.isLarge(header)) {
            return work.run(batch());
        }
        long bytes = header.sizeInBytes() > LargeBatches.SMALL_BYTES ? (long) copies * header.sizeInBytes() : 0;
        return LargeBatches.withLock(() -> {
            try (Loan loan = segment.home().memory().budget().newLoan()) {
                if (!loan.tryResize(bytes)) {
                    throw new ShortOfMemoryException("The batch at offset " + header.baseOffset() + " of "
                            + segment.file().path() + " needs " + (bytes >> 20) + " MiB of heap, which are not free."
                            + " If this lasts, give the broker a larger heap with KAFKA_HEAP_OPTS.");
                }
                return work.run(batch());
            }
        });
    }

    /** Where the current batch begins. */
    long batchPosition() {
        return batchPosition;
    }

    /** Where the valid bytes seen so far end. */
    public long position() {
        return position;
    }

    @Override
    public void close() {
        pin.close();
    }
}
