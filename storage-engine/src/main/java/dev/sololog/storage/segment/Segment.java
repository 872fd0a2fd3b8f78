package dev.sololog.storage.segment;

import static java.util.Objects.requireNonNull;

import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.disk.Checksummed;
import dev.sololog.storage.disk.DiskFile;
import dev.sololog.storage.disk.RetiredFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of record batches. The log's lock orders appends; readers take no lock. This monitor orders loading, sealing
 * and rebuilding. {@link Segments} defines active, closed and sealed.
 *
 * <p>Several objects may stand for the same sealed segment, and each reads the summary only when first needed. At most
 * one is <i>resident</i>: it is in the {@link SegmentCache}, and keeps its files open between uses.
 */
public final class Segment {
    private static final int MAX_SUMMARY_BYTES = 4096;

    private final SegmentFolder home;
    private final long baseOffset;
    private final SegmentHandle file;
    private final RecentExtents recent;
    /** Null for one that takes no appends. */
    private RecentWrites.@Nullable Slot lastWrites;

    private volatile @Nullable SegmentIndex index;
    /** Null until it is sealed. */
    private volatile @Nullable Lease lease;

    private volatile boolean resident = true;
    private volatile boolean retired;

    private Segment(SegmentFolder home, long baseOffset, boolean isCopy) {
        this.home = home;
        this.baseOffset = baseOffset;
        this.file = new SegmentHandle(this, SegmentFile.LOG, isCopy);
        this.recent = new RecentExtents(baseOffset);
    }

    /** A segment whose summary is on disk. */
    public static Segment stored(SegmentFolder home, long baseOffset, Lease lease) {
        Segment segment = new Segment(home, baseOffset, false);
        segment.lease = lease;
        segment.resident = false;
        return segment;
    }

    /** A segment that takes appends from where the summary ends. */
    public static Segment resume(SegmentFolder home, SegmentSummary summary) {
        Segment segment = new Segment(home, summary.baseOffset(), false);
        segment.index = segment.newIndex(summary);
        segment.lastWrites = home.memory().recentWrites().nextSlot();
        return segment;
    }

    /** An empty segment under a temporary name, to be filled and then swapped in. */
    public static Segment copy(SegmentFolder home, long baseOffset) throws IOException {
        // Fsync the folder first. Otherwise a power cut could bring back an earlier .swap file, and recovery would
        // install this copy's indexes with it.
        home.folder().sync();
        Segment segment = new Segment(home, baseOffset, true);
        segment.index = segment.newIndex(SegmentSummary.empty(baseOffset));
        segment.truncate(0);
        return segment;
    }

    private SegmentIndex newIndex(SegmentSummary summary) {
        return new SegmentIndex(summary, this::newHandle);
    }

    private SegmentHandle newHandle(SegmentFile kind) {
        return new SegmentHandle(this, kind, isCopy());
    }

    /** Whether its files still have the temporary names of a {@link #copy}. */
    public boolean isCopy() {
        return file.name().endsWith(SegmentFile.CLEANED);
    }

    SegmentFolder home() {
        return home;
    }

    public long baseOffset() {
        return baseOffset;
    }

    public SegmentHandle file() {
        return file;
    }

    /** The index of a segment that is known to be loaded, as any unsealed one is. */
    public SegmentIndex index() {
        return requireNonNull(index);
    }

    public @Nullable SegmentIndex indexIfLoaded() {
        return index;
    }

    /** Reads the summary if need be. Returns null if it is lost. */
    public @Nullable SegmentIndex load() throws IOException {
        if (index == null) {
            synchronized (this) {
                SegmentSummary summary = Checksummed.decode(readSummary(), SegmentSummary::read);
                requireLive(); // A summary that the cleaner has just deleted must not count as lost.
                if (index == null && summary != null && summary.baseOffset() == baseOffset) {
                    index = newIndex(summary);
                }
            }
        }
        return index;
    }

    private byte @Nullable [] readSummary() throws IOException {
        String name = SegmentFile.SUMMARY.nameFor(baseOffset);
        if (!home.folder().has(name)) {
            return null;
        }
        try (DiskFile summary = open(name)) {
            ByteBuffer content = ByteBuffer.allocate((int) Math.min(summary.size(), MAX_SUMMARY_BYTES));
            summary.readFully(content, 0);
            return content.array();
        }
    }

    /** Fills an empty index from the batches. */
    public interface Indexer {
        void fill(SegmentIndex empty) throws IOException;
    }

    /**
     * Rebuilds the indexes and summary of a closed segment, which the caller must {@linkplain Segments#pinInCache pin}. Does
     * nothing if another thread has already replaced {@code faulty}.
     */
    public synchronized void rebuild(@Nullable SegmentIndex faulty, Indexer indexer) throws IOException {
        requireLive();
        if (index != faulty) {
            return;
        }
        // Keep an intact offset index that lists gaps, and an intact transaction index. The batches cannot replace
        // them: no CRC covers a base offset, and an abort marker may be damaged.
        boolean keepsOffsets = faulty != null && faulty.hasVerifiedGapIndex();
        boolean keepsAborts = faulty != null && faulty.hasSoundAborts();
        SegmentIndex rebuilt = newIndex(SegmentSummary.empty(baseOffset));
        try {
            for (SegmentHandle derived : rebuilt.files()) {
                boolean isKept = (keepsOffsets && SegmentFile.OFFSET_INDEX.baseOffsetOf(derived.name()) >= 0)
                        || (keepsAborts && SegmentFile.TRANSACTION_INDEX.baseOffsetOf(derived.name()) >= 0);
                if (!isKept) {
                    home.folder().delete(derived.name());
                }
            }
            if (keepsOffsets) {
                rebuilt.keepOffsets(requireNonNull(faulty));
            }
            if (keepsAborts) {
                rebuilt.keepAborts(requireNonNull(faulty));
            }
            indexer.fill(rebuilt);
        } catch (IOException | RuntimeException e) {
            rebuilt.retire();
            throw e;
        }
        index = rebuilt;
        if (faulty != null) {
            faulty.retire();
        }
    }

    /** Stores a closed segment's indexes, and writes and fsyncs its summary. The caller must fsync the folder. */
    public synchronized void seal() throws IOException {
        requireLive();
        index().seal();
        byte[] summary = Checksummed.encode(index().summary()::write);
        home.folder().write(newHandle(SegmentFile.SUMMARY).name(), summary);
    }

    /**
     * Writes batches {@code offsetFromEnd} bytes past the last indexed batch; the caller then indexes them. A failure
     * truncates the file to its indexed size.
     */
    public void write(ByteBuffer batches, long offsetFromEnd) throws IOException {
        long position = index().sizeBytes() + offsetFromEnd;
        int start = batches.position();
        try (CachedFile.Pin pin = file.pin()) {
            try {
                pin.file().write(batches, position);
            } catch (IOException e) {
                forgetLastWrites();
                pin.file().truncate(index().sizeBytes());
                throw e;
            }
        }
        if (lastWrites != null) {
            lastWrites.add(this, batches.position(start), position);
        }
    }

    /** Fills the buffer from memory if those bytes were among the last written, and returns whether they were. */
    public boolean readLastWrites(ByteBuffer into, long position) {
        return lastWrites != null && !isRetired() && lastWrites.read(this, into, position);
    }

    private void forgetLastWrites() {
        if (lastWrites != null) {
            lastWrites.forget(this);
        }
    }

    public void truncate(long sizeBytes) throws IOException {
        forgetLastWrites();
        try (CachedFile.Pin pin = file.pin()) {
            pin.file().truncate(sizeBytes);
        }
    }

    public long fileSize() throws IOException {
        try (CachedFile.Pin pin = file.pin()) {
            return pin.file().size();
        }
    }

    /** Notes batches that were just written or checked, and so are valid and in the page cache. */
    public void markRecent(Extent extent) {
        Recency recency = home.memory().recency();
        recency.count(extent.sizeBytes());
        recent.add(extent, recency.now());
    }

    /** Whether all these batches were written or checked so recently that they need no check. */
    public boolean isRecent(Extent extent) {
        Extent known = recentAround(extent.fromOffset());
        return known != null
                && known.fromPosition() <= extent.fromPosition()
                && known.toPosition() >= extent.toPosition();
    }

    @Nullable
    Extent recentAround(long offset) {
        return recent.around(offset, home.memory().recency().now());
    }

    RecentExtents recent() {
        return recent;
    }

    /** Renames one of the segment's files while it is in use. */
    void move(String from, String to) throws IOException {
        for (SegmentHandle own : files()) {
            if (own.name().equals(from)) {
                own.moveTo(to);
                return;
            }
        }
        home.folder().rename(from, to);
    }

    private List<SegmentHandle> files() {
        List<SegmentHandle> files = new ArrayList<>(List.of(file));
        SegmentIndex loaded = index;
        if (loaded != null) {
            files.addAll(loaded.files());
        }
        return files;
    }

    DiskFile open(String name) throws IOException {
        Lease current = lease;
        return current == null ? home.folder().open(name) : current.open(home.folder(), name);
    }

    void bind(Lease lease) {
        this.lease = lease;
    }

    boolean isResident() {
        return resident;
    }

    void makeResident() {
        resident = true;
    }

    /** Closes the files once they are unpinned. Whoever still holds this object opens them anew for each use. */
    void release() {
        resident = false;
        file.release();
        SegmentIndex loaded = index;
        if (loaded != null) {
            loaded.release();
        }
    }

    /** Makes every new use fail, and waits for a running rebuild. Reads that have pinned the file still finish. */
    public void retire() {
        retired = true;
        synchronized (this) {
            release();
        }
    }

    boolean isRetired() {
        Lease current = lease;
        return retired || (current != null && current.isRevoked());
    }

    void requireLive() throws RetiredFileException {
        if (isRetired()) {
            throw new RetiredFileException(file.path());
        }
    }
}
