package dev.sololog.storage.segment;

import static java.util.Objects.requireNonNull;

import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.disk.Checksummed;
import dev.sololog.storage.disk.RetiredFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of record batches. Its log's lock orders appends; readers take no lock. A segment from an earlier run is only
 * a name until its summary is first needed. {@link #derivedFilesLock} orders loading, sealing and rebuilding.
 */
public final class Segment {
    private static final int MAX_SUMMARY_BYTES = 4096;

    private final SegmentFolder home;
    private final long baseOffset;
    private final CachedFile file;
    private final RecentExtents recent;
    private final Object derivedFilesLock = new Object();
    private volatile @Nullable SegmentIndex index;
    private volatile boolean retired;

    private Segment(SegmentFolder home, long baseOffset, String nameSuffix) {
        this.home = home;
        this.baseOffset = baseOffset;
        this.file = home.file(SegmentFile.LOG.nameFor(baseOffset).concat(nameSuffix));
        this.recent = new RecentExtents(home.recency());
    }

    /** A segment whose summary is on disk. */
    public static Segment stored(SegmentFolder home, long baseOffset) {
        return new Segment(home, baseOffset, "");
    }

    /** A segment that takes appends from where the summary ends. */
    public static Segment resume(SegmentFolder home, SegmentSummary summary) {
        Segment segment = new Segment(home, summary.baseOffset(), "");
        segment.index = segment.newIndex(summary);
        return segment;
    }

    /** An empty segment under a temporary name, to be filled and then swapped in. */
    public static Segment copy(SegmentFolder home, long baseOffset) throws IOException {
        home.folder().sync(); // Or an earlier run's last swap could come back, and claim this copy's indexes.
        Segment segment = new Segment(home, baseOffset, SegmentFile.CLEANED);
        segment.index = segment.newIndex(SegmentSummary.empty(baseOffset));
        segment.truncate(0);
        return segment;
    }

    private SegmentIndex newIndex(SegmentSummary summary) {
        return new SegmentIndex(summary, kind -> home.file(nameOf(kind)));
    }

    public long baseOffset() {
        return baseOffset;
    }

    public CachedFile file() {
        return file;
    }

    /** The index of a segment that is known to be loaded, as any written in this run is. */
    public SegmentIndex index() {
        return requireNonNull(index);
    }

    public @Nullable SegmentIndex indexIfLoaded() {
        return index;
    }

    /** Reads the summary if need be. Returns null if it is lost. */
    public @Nullable SegmentIndex load() throws IOException {
        if (index == null) {
            synchronized (derivedFilesLock) {
                requireLive();
                SegmentSummary summary = Checksummed.decode(
                        home.folder().read(SegmentFile.SUMMARY.nameFor(baseOffset), MAX_SUMMARY_BYTES),
                        SegmentSummary::read);
                if (index == null && summary != null && summary.baseOffset() == baseOffset) {
                    index = newIndex(summary);
                }
            }
        }
        return index;
    }

    /** Fills an empty index from the batches. */
    public interface Indexer {
        void fill(SegmentIndex empty) throws IOException;
    }

    /** Replaces the indexes and summary of a closed segment, unless another thread just has. */
    public void rebuild(@Nullable SegmentIndex faulty, Indexer indexer) throws IOException {
        synchronized (derivedFilesLock) {
            requireLive();
            if (index != faulty) {
                return;
            }
            SegmentIndex rebuilt = newIndex(SegmentSummary.empty(baseOffset));
            try {
                for (CachedFile derived : rebuilt.files()) {
                    home.folder().delete(derived.name());
                }
                indexer.fill(rebuilt);
            } catch (IOException | RuntimeException e) {
                rebuilt.files().forEach(CachedFile::retire);
                throw e;
            }
            index = rebuilt;
            if (faulty != null) {
                faulty.files().forEach(CachedFile::retire);
            }
        }
    }

    /** Stores a closed segment's indexes, and makes its summary durable but for its name. */
    public void seal() throws IOException {
        synchronized (derivedFilesLock) {
            requireLive();
            index().seal();
            byte[] summary = Checksummed.encode(index().summary()::write);
            home.folder().write(nameOf(SegmentFile.SUMMARY), summary);
        }
    }

    private String nameOf(SegmentFile kind) {
        String name = kind.nameFor(baseOffset);
        return file.name().endsWith(SegmentFile.CLEANED) ? name.concat(SegmentFile.CLEANED) : name;
    }

    /** Writes bytes after the last batch, or leaves the file as it was. The caller then adds them to the index. */
    public void write(ByteBuffer batches, long offsetFromEnd) throws IOException {
        try (CachedFile.Pin pin = file.pin()) {
            try {
                pin.file().write(batches, index().sizeBytes() + offsetFromEnd);
            } catch (IOException e) {
                pin.file().truncate(index().sizeBytes());
                throw e;
            }
        }
    }

    public void truncate(long sizeBytes) throws IOException {
        try (CachedFile.Pin pin = file.pin()) {
            pin.file().truncate(sizeBytes);
        }
    }

    public long fileSize() throws IOException {
        try (CachedFile.Pin pin = file.pin()) {
            return pin.file().size();
        }
    }

    /** Notes batches that were just written or checked, and so are sound and in the page cache. */
    public void markRecent(Extent extent) {
        recent.add(extent);
    }

    @Nullable
    Extent recentAround(long offset) {
        return recent.around(offset);
    }

    /** Renames one of the segment's files while it is in use. */
    void move(String from, String to) throws IOException {
        for (CachedFile own : files()) {
            if (own.name().equals(from)) {
                own.moveTo(to);
                return;
            }
        }
        home.folder().rename(from, to);
    }

    /** Ends all new use. Reads that have pinned the file finish undisturbed. */
    public void retire() {
        retired = true;
        synchronized (derivedFilesLock) {
            files().forEach(CachedFile::retire);
        }
    }

    private List<CachedFile> files() {
        List<CachedFile> files = new ArrayList<>(List.of(file));
        SegmentIndex loaded = index;
        if (loaded != null) {
            files.addAll(loaded.files());
        }
        return files;
    }

    private void requireLive() throws RetiredFileException {
        if (retired) {
            throw new RetiredFileException(file.path());
        }
    }
}
