package dev.sololog.storage.producer;

import dev.sololog.protocol.record.RecordBatch;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One producer as one log knows it.
 *
 * @param transactionStart the first offset of its open transaction, or -1
 * @param recent its last batches in this epoch, oldest first
 */
public record ProducerState(long id, short epoch, long lastArrivalMs, long transactionStart, List<Sent> recent) {
    /** Clients keep at most five requests in flight, so only that many can come again. */
    private static final int RECENT_BATCHES = 5;

    /** A stored batch, as needed to answer its duplicate. */
    public record Sent(int firstSequence, int lastSequence, long baseOffset, long maxTimestamp) {}

    static ProducerState unknown(long id) {
        return new ProducerState(id, (short) -1, 0, -1, List.of());
    }

    public boolean isInTransaction() {
        return transactionStart >= 0;
    }

    public int lastSequence() {
        return recent.isEmpty()
                ? RecordBatch.NO_SEQUENCE
                : recent.get(recent.size() - 1).lastSequence();
    }

    /** The stored batch that this one repeats, if any. */
    public @Nullable Sent originalOf(RecordBatch batch) {
        if (batch.producerEpoch() == epoch) {
            for (Sent sent : recent) {
                if (sent.firstSequence() == batch.baseSequence() && sent.lastSequence() == batch.lastSequence()) {
                    return sent;
                }
            }
        }
        return null;
    }

    /** The sequence that a batch of that epoch must begin with. */
    public int nextSequence(short batchEpoch) {
        return batchEpoch > epoch ? 0 : (lastSequence() + 1) & Integer.MAX_VALUE;
    }

    /** An unknown producer may have expired here, so it is believed at any sequence. */
    public boolean isKnown() {
        return epoch >= 0;
    }

    public ProducerState after(RecordBatch batch, long arrivalMs) {
        short newEpoch = (short) Math.max(epoch, batch.producerEpoch());
        List<Sent> kept = newEpoch == epoch ? recent : List.of();
        if (batch.isControl()) {
            return new ProducerState(id, newEpoch, arrivalMs, -1, kept);
        }
        if (batch.baseSequence() != RecordBatch.NO_SEQUENCE) {
            kept = new ArrayList<>(kept.subList(Math.max(0, kept.size() + 1 - RECENT_BATCHES), kept.size()));
            kept.add(new Sent(batch.baseSequence(), batch.lastSequence(), batch.baseOffset(), batch.maxTimestamp()));
        }
        long start = batch.isTransactional() && !isInTransaction() ? batch.baseOffset() : transactionStart;
        return new ProducerState(id, newEpoch, arrivalMs, start, kept);
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(id);
        out.writeShort(epoch);
        out.writeLong(lastArrivalMs);
        out.writeLong(transactionStart);
        out.writeByte(recent.size());
        for (Sent sent : recent) {
            out.writeInt(sent.firstSequence());
            out.writeInt(sent.lastSequence());
            out.writeLong(sent.baseOffset());
            out.writeLong(sent.maxTimestamp());
        }
    }

    public static ProducerState read(DataInput in) throws IOException {
        ProducerState state =
                new ProducerState(in.readLong(), in.readShort(), in.readLong(), in.readLong(), new ArrayList<>(1));
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            state.recent.add(new Sent(in.readInt(), in.readInt(), in.readLong(), in.readLong()));
        }
        return state;
    }
}
