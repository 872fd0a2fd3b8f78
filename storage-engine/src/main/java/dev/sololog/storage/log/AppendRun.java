package dev.sololog.storage.log;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.log.LogException.Reason;
import dev.sololog.storage.producer.OpenTransactions;
import dev.sololog.storage.producer.ProducerState;
import dev.sololog.storage.producer.ProducerStateManager;
import dev.sololog.storage.segment.AbortedTransaction;
import dev.sololog.storage.segment.Extent;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentIndex;
import dev.sololog.storage.space.AppendOrigin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Batches that are appended to a segment together. Each is checked against a draft of its producer's state that
 * includes the earlier batches of the run. The indexes and producer states change only once all are written, so a
 * failed write has nothing to undo in memory. Used under the log's lock.
 */
final class AppendRun {
    /** Up to this size, copying the batches into one buffer costs less than a system call for each. */
    private static final int MAX_GATHERED_BYTES = 32 * 1024;

    private final ProducerStateManager producers;
    private final AppendOrigin origin;
    private final LeaderEpochHistory epochs;
    private final List<RecordBatch> batches = new ArrayList<>();
    private final Map<Long, ProducerState> drafts = new HashMap<>();
    private long nextOffset;
    private long sizeBytes;
    private int newcomers;
    private boolean hasTransactional;

    AppendRun(ProducerStateManager producers, AppendOrigin origin, long nextOffset, LeaderEpochHistory epochs) {
        this.producers = producers;
        this.origin = origin;
        this.nextOffset = nextOffset;
        this.epochs = epochs;
    }

    long sizeBytes() {
        return sizeBytes;
    }

    long nextOffset() {
        return nextOffset;
    }

    boolean hasTransactional() {
        return hasTransactional;
    }

    AppendResult offer(RecordBatch batch) {
        batch.assign(nextOffset, epochs.current());
        if (origin == AppendOrigin.CLIENT && batch.hasProducerId()) {
            ProducerState draft = drafts.get(batch.producerId());
            ProducerState producer = draft != null ? draft : producers.get(batch.producerId());
            ProducerState.Sent original = producer.originalOf(batch);
            if (original != null) {
                producers.noteDuplicate(batch);
                return new AppendResult(original.baseOffset(), original.maxTimestamp(), null);
            }
            LogException refusal = check(producer, batch);
            if (refusal != null) {
                producers.noteRefusal(batch, epochs.restoredAt());
                return AppendResult.refused(refusal);
            }
            drafts.put(producer.id(), producer.after(batch, 0, 0));
            newcomers += producer.isKnown() ? 0 : 1;
        }
        batches.add(batch);
        hasTransactional |= batch.isTransactional();
        nextOffset = batch.nextOffset();
        sizeBytes += batch.sizeInBytes();
        return new AppendResult(batch.baseOffset(), batch.maxTimestamp(), null);
    }

    private @Nullable LogException check(ProducerState producer, RecordBatch batch) {
        short epoch = batch.producerEpoch();
        if (epoch < producer.epoch()) {
            return refusal(Reason.STALE_PRODUCER_EPOCH, batch, "has been replaced by epoch " + producer.epoch());
        }
        if (batch.isTransactional() && !producers.isAdmitted(producer.id(), epoch)) {
            return refusal(Reason.INVALID_TRANSACTION_STATE, batch, "has no open transaction on this partition");
        }
        if (!batch.isTransactional() && producer.isInTransaction()) {
            return refusal(Reason.INVALID_TRANSACTION_STATE, batch, "sent plain records inside its transaction");
        }
        if (!producer.isKnown()) {
            return checkNewcomer(batch);
        }
        int nextSequence = producer.nextSequence(epoch);
        return batch.baseSequence() == nextSequence || mayJump(producer, batch, nextSequence)
                ? null
                : outOfOrder(batch, nextSequence);
    }

    /** A restore may have lost a producer's last batches, so its first one after that may skip their sequences. */
    private boolean mayJump(ProducerState producer, RecordBatch batch, int nextSequence) {
        return producer.lastOffset() < epochs.restoredAt()
                && batch.baseSequence() > nextSequence
                && batch.baseSequence() <= producers.lowestRefusedSequence(batch);
    }

    private @Nullable LogException checkNewcomer(RecordBatch batch) {
        int maxSequence = producers.maxFirstSequence(batch.producerId(), batch.producerEpoch());
        if (batch.baseSequence() > maxSequence) {
            return outOfOrder(batch, maxSequence);
        }
        String noRoom = producers.refusalOfNewcomers(newcomers + 1);
        return noRoom == null ? null : new LogException(Reason.STORAGE_FAILURE, noRoom);
    }

    private static LogException outOfOrder(RecordBatch batch, int nextSequence) {
        return refusal(
                Reason.OUT_OF_ORDER_SEQUENCE,
                batch,
                "sent sequence " + batch.baseSequence() + " where " + nextSequence + " is next");
    }

    private static LogException refusal(Reason reason, RecordBatch batch, String fault) {
        return new LogException(
                reason, "Producer " + batch.producerId() + " at epoch " + batch.producerEpoch() + " " + fault + ".");
    }

    /** Writes the batches, and then updates the indexes and the producer states. */
    void appendTo(Segment segment, long wallMs, int indexIntervalBytes) throws IOException {
        if (batches.isEmpty()) {
            return;
        }
        write(segment);
        SegmentIndex index = segment.index();
        long position = index.sizeBytes();
        Extent written = new Extent(position, position + sizeBytes, index.nextOffset(), nextOffset);
        for (RecordBatch batch : batches) {
            if (batch.isControl()) {
                producers.holdUntilSynced(batch);
            }
            note(batch, index, producers, wallMs, indexIntervalBytes);
        }
        segment.markRecent(written);
    }

    /** Updates the indexes and producer states for one stored batch. Appends and recovery both use it. */
    static void note(
            RecordBatch batch,
            SegmentIndex index,
            ProducerStateManager producers,
            long wallMs,
            int indexIntervalBytes) {
        index.add(batch, wallMs, indexIntervalBytes);
        noteAbort(producers.apply(batch, wallMs), index);
    }

    /** The variant for rebuilding an index, which tracks only open transactions and no other producer state. */
    static void note(
            RecordBatch batch, SegmentIndex index, OpenTransactions transactions, long wallMs, int indexIntervalBytes) {
        index.add(batch, wallMs, indexIntervalBytes);
        noteAbort(transactions.apply(batch), index);
    }

    private static void noteAbort(@Nullable AbortedTransaction aborted, SegmentIndex index) {
        if (aborted != null) {
            index.add(aborted);
        }
    }

    private void write(Segment segment) throws IOException {
        if (batches.size() > 1 && sizeBytes <= MAX_GATHERED_BYTES) {
            ByteBuffer gathered = ByteBuffer.allocate((int) sizeBytes);
            for (RecordBatch batch : batches) {
                batch.copyTo(gathered);
            }
            segment.write(gathered.flip(), 0);
            return;
        }
        long written = 0;
        for (RecordBatch batch : batches) {
            segment.write(batch.bytes(), written);
            written += batch.sizeInBytes();
        }
    }
}
