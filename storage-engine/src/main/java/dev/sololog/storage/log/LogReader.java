package dev.sololog.storage.log;

import static java.util.Objects.requireNonNull;

import dev.sololog.storage.disk.RetiredFileException;
import dev.sololog.storage.segment.AbortedTransaction;
import dev.sololog.storage.segment.BatchScanner;
import dev.sololog.storage.segment.Damage;
import dev.sololog.storage.segment.DamagedLogException;
import dev.sololog.storage.segment.Extent;
import dev.sololog.storage.segment.ExtentFinder;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.storage.segment.SegmentIndex;
import dev.sololog.storage.segment.SegmentList;
import dev.sololog.storage.segment.SegmentSummary;
import dev.sololog.storage.segment.SegmentTotals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a log, without its lock. A segment that the cleaner takes away mid-read is simply looked up again. */
public final class LogReader {
    private static final Logger LOG = LoggerFactory.getLogger(LogReader.class);
    private static final int MAX_REMEMBERED_DAMAGE = 100;

    /** One read, of batches that begin below {@code toOffset}. With {@code atLeastOne}, a first batch that exceeds the size is returned anyway. */
    public record Query(long offset, long toOffset, int maxBytes, boolean atLeastOne, boolean committedOnly) {
        public Query(long offset, int maxBytes, boolean atLeastOne, boolean committedOnly) {
            this(offset, Long.MAX_VALUE, maxBytes, atLeastOne, committedOnly);
        }
    }

    /** What a read found. The caller closes the slice. */
    public record Read(LogOffsets offsets, @Nullable Slice slice, List<AbortedTransaction> aborted) {}

    /** Receives batches in order. */
    public interface BatchVisitor {
        /** Called with the scanner positioned on a validated batch. Returns whether to continue. */
        boolean visit(BatchScanner scanner) throws IOException;
    }

    /** Work that may be repeated. */
    public interface Attempt<T> {
        T run() throws IOException;
    }

    private final LocalLog log;
    private final SegmentLoader loader;

    /** Replaced under this monitor. Nearly every log has no damage, and so shares the empty map. */
    private volatile Map<Path, Damage> damage = Map.of();

    LogReader(LocalLog log, List<Damage> found) {
        this.log = log;
        this.loader = new SegmentLoader(log, this::remember);
        found.forEach(this::put);
    }

    /**
     * Reads only batches that were recently written or validated, and so are in the page cache; an event loop may call
     * it. Returns null if {@link #read} is needed.
     */
    public @Nullable Read tryRead(Query query) {
        LogOffsets offsets = offsetsFor(query);
        long bound = Math.min(query.toOffset(), offsets.fetchLimit(query.committedOnly()));
        if (query.offset() >= bound) {
            return new Read(offsets, null, List.of());
        }
        try {
            SegmentList segments = log.segments().from(query.offset());
            Segment first = segments.get(0);
            Extent extent =
                    new ExtentFinder(query.offset(), bound, query.maxBytes(), query.atLeastOne()).findRecent(first);
            List<AbortedTransaction> aborted = new ArrayList<>(0);
            return extent == null || (query.committedOnly() && !collectAborted(segments, extent, aborted, false))
                    ? null
                    : found(offsets, first, extent, aborted);
        } catch (IOException e) {
            return null; // read() tries again, and reports the error if it recurs.
        }
    }

    /** Reads from any offset, and validates the batches that are not recent. Blocks on disk I/O. */
    public Read read(Query query) throws IOException {
        Read recent = tryRead(query);
        return recent != null ? recent : retrying(() -> readChecked(query));
    }

    private Read readChecked(Query query) throws IOException {
        LogOffsets offsets = offsetsFor(query);
        long bound = Math.min(query.toOffset(), offsets.fetchLimit(query.committedOnly()));
        ExtentFinder finder = new ExtentFinder(query.offset(), bound, query.maxBytes(), query.atLeastOne());
        SegmentList segments = log.segments().from(query.offset());
        for (int i = 0; i < segments.size() && segments.baseOffset(i) < bound; i++) {
            Segment segment = loader.verified(segments.get(i));
            Extent extent = finder.findChecked(segment, segment.index(), log.epochs());
            if (extent != null) {
                List<AbortedTransaction> aborted = new ArrayList<>(0);
                if (query.committedOnly()) {
                    collectAborted(segments.skip(i), extent, aborted, true);
                }
                return found(offsets, segment, extent, aborted);
            }
            requireNoneMissingAfter(segment, segments.skip(i + 1));
        }
        return new Read(offsets, null, List.of());
    }

    private LogOffsets offsetsFor(Query query) {
        LogOffsets offsets = log.offsets();
        if (log.isDeleted()) {
            throw requireNonNull(log.refusal());
        }
        if (query.offset() < offsets.logStartOffset() || query.offset() > offsets.logEndOffset()) {
            throw new LogException(
                    LogException.Reason.OFFSET_OUT_OF_RANGE,
                    log.name() + " holds offsets from " + offsets.logStartOffset() + " up to " + offsets.logEndOffset()
                            + ", not " + query.offset() + ".");
        }
        return offsets;
    }

    private static Read found(LogOffsets offsets, Segment segment, Extent extent, List<AbortedTransaction> aborted)
            throws IOException {
        return extent.sizeBytes() == 0
                ? new Read(offsets, null, List.of())
                : new Read(offsets, new Slice(segment, segment.file().pin(), extent), aborted);
    }

    /** Compaction never shrinks a segment's offset range, so a gap between two segments means a missing file. */
    private void requireNoneMissingAfter(Segment segment, SegmentList later) throws DamagedLogException {
        long end = segment.index().nextOffset();
        if (!later.isEmpty() && end < later.baseOffset(0)) {
            Path missing = log.home().folder().path().resolve(SegmentFile.LOG.nameFor(end));
            throw new DamagedLogException(new Damage(missing, 0, 0, end, later.baseOffset(0)));
        }
    }

    /**
     * Collects the aborted transactions that overlap the extent. Returns false if that needs disk I/O and
     * {@code mayWait} is false.
     */
    private boolean collectAborted(SegmentList segments, Extent extent, List<AbortedTransaction> into, boolean mayWait)
            throws IOException {
        for (Segment segment : segments) {
            SegmentIndex index = mayWait ? loader.summarized(log.segments().cached(segment)) : segment.indexIfLoaded();
            if (index == null || !index.areAbortsVerified()) {
                if (!mayWait) {
                    return false;
                }
                index = loader.verified(segment).index();
            }
            if (!index.collectAborted(extent.fromOffset(), extent.toOffset(), into)) {
                break;
            }
        }
        return true;
    }

    /** The aborted transactions that overlap a range of offsets. */
    public List<AbortedTransaction> aborted(long fromOffset, long toOffset) throws IOException {
        return retrying(() -> {
            List<AbortedTransaction> aborted = new ArrayList<>();
            collectAborted(log.segments().from(fromOffset), new Extent(0, 0, fromOffset, toOffset), aborted, true);
            return aborted;
        });
    }

    /** Visits each batch that holds offsets of the range, which excludes its end. Blocks on disk I/O. */
    public void scan(long fromOffset, long toOffset, BatchVisitor visitor) throws IOException {
        AtomicLong next = new AtomicLong(fromOffset);
        retrying(() -> {
            SegmentList segments = log.segments().from(next.get());
            for (int i = 0; i < segments.size() && Math.max(next.get(), segments.baseOffset(i)) < toOffset; i++) {
                Segment segment = loader.verified(segments.get(i));
                if (!scanSegment(segment, next, toOffset, visitor)) {
                    break;
                }
                requireNoneMissingAfter(segment, segments.skip(i + 1));
            }
            return next;
        });
    }

    private boolean scanSegment(Segment segment, AtomicLong next, long toOffset, BatchVisitor visitor)
            throws IOException {
        try (BatchScanner scanner =
                BatchScanner.near(segment, segment.index(), next.get(), toOffset - next.get() == 1, log.epochs())) {
            while (scanner.nextFrom(next.get())) {
                if (scanner.header().baseOffset() >= toOffset || !visitor.visit(scanner)) {
                    return false;
                }
                next.set(scanner.header().nextOffset());
                if (next.get() >= toOffset) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Blocks on disk I/O. If the cleaner has since replaced the segment, returns the summary of the replacement. */
    public SegmentSummary summary(Segment segment) throws IOException {
        try {
            return summaryAsListed(segment);
        } catch (RetiredFileException overtaken) {
            Segment current = log.segments().from(segment.baseOffset()).get(0);
            if (current.baseOffset() != segment.baseOffset()) {
                throw overtaken;
            }
            return summaryAsListed(current);
        }
    }

    SegmentSummary summaryAsListed(Segment segment) throws IOException {
        return loader.summarized(segment).summary();
    }

    /** See {@link SegmentList#totalsWhile}. Blocks on disk I/O. */
    public SegmentTotals totalsWhile(SegmentList segments, Predicate<SegmentTotals> test) throws IOException {
        return segments.totalsWhile(test, this::summaryAsListed);
    }

    SegmentIndex verified(Segment segment) throws IOException {
        return loader.verified(segment).index();
    }

    /** The bytes in all segments. Blocks on disk I/O the first time, and briefly after cleaning. */
    public long sizeBytes() throws IOException {
        return retrying(() -> totalsWhile(log.segments().all(), any -> true)).sizeBytes();
    }

    /**
     * The bytes in the closed segments that await compaction, if the log is compacted. Blocks like {@link #sizeBytes}.
     */
    public long uncompactedBytes() throws IOException {
        return log.config().cleanup().compact()
                ? retrying(() -> totalsWhile(log.segments().all().withoutLast(), any -> true))
                        .dirtyBytes()
                : 0;
    }

    /**
     * Runs the attempt, and again whenever the cleaner removes or replaces a segment under it. Each attempt must take a
     * new snapshot of the segments.
     */
    public <T> T retrying(Attempt<T> attempt) throws IOException {
        while (true) {
            try {
                return attempt.run();
            } catch (RetiredFileException replaced) {
                if (log.isDeleted()) {
                    throw requireNonNull(log.refusal());
                }
            } catch (DamagedLogException e) {
                remember(e.damage());
                throw e;
            }
        }
    }

    /** The first record at or after the time, below an offset. Blocks on disk I/O. */
    public Optional<TimestampAndOffset> firstAtOrAfter(long timestamp, long bound) throws IOException {
        return retrying(() -> new TimeSearch(log, bound).firstAtOrAfter(timestamp));
    }

    /** The first of the records with the largest timestamp, below an offset (KIP-734). Blocks on disk I/O. */
    public Optional<TimestampAndOffset> newest(long bound) throws IOException {
        return retrying(() -> new TimeSearch(log, bound).newest());
    }

    /** The damage last met in each file. */
    public List<Damage> damage() {
        return List.copyOf(damage.values());
    }

    /** Forgets the damage of the segments whose base offsets lie in the range. */
    synchronized void forgetDamageIn(long fromOffset, long toOffset) {
        Map<Path, Damage> kept = new HashMap<>(damage);
        kept.keySet().removeIf(file -> {
            long baseOffset = SegmentFile.LOG.baseOffsetOf(String.valueOf(file.getFileName()));
            return baseOffset >= fromOffset && baseOffset < toOffset;
        });
        damage = Map.copyOf(kept);
    }

    /** Records the damage, and returns what was recorded for the same file before. */
    private synchronized @Nullable Damage put(Damage found) {
        Map<Path, Damage> more = new HashMap<>(damage);
        Damage before = more.put(found.file(), found);
        damage = Map.copyOf(more);
        return before;
    }

    private void remember(Damage found) {
        if (damage.size() < MAX_REMEMBERED_DAMAGE && !found.equals(put(found))) {
            report(found);
        }
    }

    static void report(Damage damage) {
        LOG.error(
                "{}. Those records are never served, and whatever reads the log stops there. To mend it, stop the"
                        + " broker and run 'sololog repair {}'.",
                damage,
                requireNonNull(damage.file().getParent()).getParent());
    }
}
