package dev.sololog.storage.log;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.log.LogException.Reason;
import dev.sololog.storage.producer.ProducerStateManager;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentIndex;
import dev.sololog.storage.segment.SegmentSummary;
import dev.sololog.storage.space.AppendOrigin;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends batches to a log, and rolls the active segment when it is full or old. Writes under the log's lock. */
final class LogWriter {
    private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);

    private final LocalLog log;
    private final LogFolder folder;
    private final ProducerStateManager producers;
    private final LogServices services;

    LogWriter(LocalLog log, LogFolder folder, ProducerStateManager producers, LogServices services) {
        this.log = log;
        this.folder = folder;
        this.producers = producers;
        this.services = services;
    }

    /** Adds a result for each batch. */
    void append(List<RecordBatch> batches, AppendOrigin origin, List<AppendResult> results) {
        while (results.size() < batches.size()) {
            LogException refusal = refusalFor(origin);
            if (refusal != null) {
                refuseRest(batches, origin, refusal, results);
            } else {
                appendRun(batches, origin, results);
            }
        }
    }

    private void refuseRest(
            List<RecordBatch> batches, AppendOrigin origin, LogException why, List<AppendResult> results) {
        for (RecordBatch batch : batches.subList(results.size(), batches.size())) {
            if (origin == AppendOrigin.CLIENT) {
                producers.noteRefusal(batch, log.epochs().restoredAt());
            }
            results.add(AppendResult.refused(why));
        }
    }

    private @Nullable LogException refusalFor(AppendOrigin origin) {
        String noRoom = services.space().refusal(origin);
        if (noRoom == null && origin == AppendOrigin.CLIENT) {
            noRoom = services.shipping().refusal();
        }
        return log.refusal() != null || noRoom == null
                ? log.refusal()
                : new LogException(Reason.STORAGE_FAILURE, noRoom);
    }

    /** Takes the batches that have no result yet, as many as fit one segment. */
    private void appendRun(List<RecordBatch> batches, AppendOrigin origin, List<AppendResult> results) {
        int first = results.size();
        int reserveVersion = services.space().reserveVersion();
        long wallMs = services.clock().wallMs();
        long firstOffset = active().index().nextOffset();
        AppendRun run = new AppendRun(producers, origin, firstOffset, log.epochs());
        try {
            makeRoomFor(run, batches.get(first), wallMs);
            do {
                results.add(run.offer(batches.get(results.size())));
            } while (results.size() < batches.size() && hasRoomFor(run, batches.get(results.size())));
            run.appendTo(active(), wallMs, log.config().rolling().indexIntervalBytes());
            log.sync().appended(run.sizeBytes(), run.hasTransactional(), origin != AppendOrigin.BROKER_UNAWAITED);
            log.traffic().countIn(run.nextOffset() - firstOffset, run.sizeBytes());
        } catch (IOException e) {
            results.subList(first, results.size()).clear();
            if (!services.space().mayRetry(reserveVersion, run.sizeBytes())) {
                LOG.error("Could not write to {}: {}", log.name(), e.toString());
                LogException failure = new LogException(
                        Reason.STORAGE_FAILURE, "Could not write to " + log.name() + ": " + e.getMessage());
                refuseRest(batches, origin, failure, results);
            }
        }
    }

    private void makeRoomFor(AppendRun run, RecordBatch batch, long wallMs) throws IOException {
        if (!folder.isCreated()) {
            folder.create();
        }
        if (!hasRoomFor(run, batch)
                || active().index().isFull(log.config().rolling().maxIndexBytes())
                || isRollDue(wallMs)) {
            if (log.home().memory().hasRoomToRoll()) {
                roll();
            } else if (!hasRoomFor(run, batch, Integer.MAX_VALUE)) {
                throw new IOException("its segment is as large as one can be, and the memory for segments is full."
                        + " Lower retention, or give the broker a larger heap with KAFKA_HEAP_OPTS.");
            }
        }
    }

    private boolean hasRoomFor(AppendRun run, RecordBatch batch) {
        return hasRoomFor(run, batch, log.config().rolling().segmentBytes());
    }

    private boolean hasRoomFor(AppendRun run, RecordBatch batch, int segmentBytes) {
        Segment active = active();
        long offsetSpan = run.nextOffset() - active.baseOffset() + (batch.nextOffset() - batch.baseOffset());
        return offsetSpan <= Integer.MAX_VALUE
                && active.index().sizeBytes() + run.sizeBytes() + batch.sizeInBytes() <= segmentBytes;
    }

    /** Needs no lock. */
    boolean isRollDue(long wallMs) {
        Segment active = active();
        LogConfig config = log.config();
        long ageMs = config.rolling().segmentMs();
        if (config.rolling().jitterMs() > 0) {
            // Seeded from the log and the segment, so that the jitter stays the same after a restart.
            long seed = 31L * log.id().hashCode() + active.baseOffset();
            ageMs -= new SplittableRandom(seed)
                    .nextLong(Math.min(config.rolling().jitterMs(), ageMs));
        }
        if (config.cleanup().compact()) {
            ageMs = Math.min(ageMs, config.cleanup().maxCompactionLagMs());
        }
        return wallMs - active.index().firstArrivalMs() >= ageMs;
    }

    /** Leaves an empty segment as it is. */
    void roll() throws IOException {
        SegmentIndex closing = active().index();
        if (closing.nextOffset() > active().baseOffset()) {
            Segment next = Segment.resume(log.home(), SegmentSummary.empty(closing.nextOffset()));
            next.truncate(0);
            closing.markRolled(producers.firstOpenOffset(closing.nextOffset()));
            log.segments().add(next);
        }
    }

    private Segment active() {
        return log.segments().active();
    }
}
