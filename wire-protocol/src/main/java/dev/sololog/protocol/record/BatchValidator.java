package dev.sololog.protocol.record;

import static dev.sololog.protocol.record.InvalidBatchException.Defect.CORRUPT;
import static dev.sololog.protocol.record.InvalidBatchException.Defect.INVALID_RECORD;
import static dev.sololog.protocol.record.InvalidBatchException.Defect.INVALID_TIMESTAMP;
import static dev.sololog.protocol.record.InvalidBatchException.Defect.TOO_LARGE;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks what a producer sent for one partition, so that whatever is stored can be read by every consumer. */
public final class BatchValidator {
    /**
     * Compaction loads each key into memory, and {@code max.message.bytes} does not bound the size of a compressed key.
     */
    private static final int MAX_COMPRESSED_KEY_BYTES = 1 << 20;

    private BatchValidator() {}

    /** Validates with no limit on the heap used. */
    public static RecordBatch validate(ByteBuffer records, BatchRules rules, long wallMs) {
        return validate(records, rules, wallMs, HeapMeter.UNLIMITED);
    }

    /**
     * Returns the batch to store: the same bytes, corrected in place where needed, or a rewritten copy.
     *
     * @param records from position to limit; neither moves
     * @param meter is charged for the heap that decompressing and rewriting take; a rewritten copy, or the list of a refusal's bad
     *     records, stays charged after the call
     * @throws InvalidBatchException if the batch must be refused
     */
    public static RecordBatch validate(ByteBuffer records, BatchRules rules, long wallMs, HeapMeter meter) {
        RecordBatch batch = onlyBatch(records);
        if (batch.sizeInBytes() > rules.maxBatchBytes()) {
            throw new InvalidBatchException(
                    TOO_LARGE,
                    "The batch has " + batch.sizeInBytes() + " bytes, over the topic's max.message.bytes of "
                            + rules.maxBatchBytes() + ". Send smaller batches or raise the limit.");
        }
        if (!batch.hasValidCrc()) {
            throw new InvalidBatchException(CORRUPT, "The batch's CRC does not match its content.");
        }
        checkOffsets(batch);
        checkFlags(batch);
        checkProducer(batch);
        RecordBatch stored = checkRecords(batch, rules, wallMs, meter);
        if (rules.logAppendTime()) {
            stored.stampAppendTime(wallMs);
        }
        return stored;
    }

    private static RecordBatch onlyBatch(ByteBuffer bytes) {
        if (bytes.remaining() <= RecordBatch.MAGIC) {
            throw invalid("The request holds no complete batch for this partition.");
        }
        RecordBatch batch = RecordBatch.at(bytes, bytes.position());
        if (batch.magic() == 0 || batch.magic() == 1) {
            throw invalid("The batch is in message format v" + batch.magic() + ". Use a client that writes v2.");
        }
        if (batch.magic() != RecordBatch.CURRENT_MAGIC || batch.sizeInBytes() < RecordBatch.HEADER_BYTES) {
            throw new InvalidBatchException(CORRUPT, "The bytes do not start with the header of a batch.");
        }
        if (batch.sizeInBytes() != bytes.remaining()) {
            throw invalid("A request must hold exactly one batch per partition, but it has " + bytes.remaining()
                    + " bytes and its first batch claims " + batch.sizeInBytes() + ".");
        }
        return batch;
    }

    private static void checkOffsets(RecordBatch batch) {
        if (batch.baseOffset() != 0) {
            throw invalid("A producer's batch must start at offset 0, not " + batch.baseOffset() + ".");
        }
        if (batch.recordCount() <= 0 || batch.recordCount() - 1 != batch.lastOffsetDelta()) {
            throw invalid("The batch announces " + batch.recordCount() + " records for the offsets 0 to "
                    + batch.lastOffsetDelta() + ".");
        }
    }

    private static void checkFlags(RecordBatch batch) {
        if (batch.isControl()) {
            throw invalid("Only the broker may write control batches.");
        }
        if (batch.deleteHorizonMs().isPresent()) {
            throw invalid("Only the broker may set a batch's delete horizon.");
        }
        if (batch.isLogAppendTime()) {
            throw new InvalidBatchException(
                    INVALID_TIMESTAMP, "Only the broker may set a batch's timestamp type to LogAppendTime.");
        }
    }

    private static void checkProducer(RecordBatch batch) {
        if (batch.isTransactional() && !batch.hasProducerId()) {
            throw invalid("A transactional batch needs a producer id.");
        }
        if (batch.hasProducerId() && (batch.baseSequence() < 0 || batch.producerEpoch() < 0)) {
            throw invalid("The batch of producer " + batch.producerId() + " has sequence " + batch.baseSequence()
                    + " and epoch " + batch.producerEpoch() + ". Neither may be negative.");
        }
    }

    private static RecordBatch checkRecords(RecordBatch batch, BatchRules rules, long wallMs, HeapMeter meter) {
        long maxTimestamp = RecordBatch.NO_TIMESTAMP;
        boolean consecutive = true;
        BadRecords bad = null;
        Compression codec = Objects.requireNonNullElse(rules.targetCompression(), batch.compression());
        try (BatchCursor cursor =
                new BatchCursor(batch, BatchCursor.Keep.NOTHING, rules.maxDecompressedBytes(), meter)) {
            for (int index = 0; cursor.next(); index++) {

                if (cursor.keyLength() > MAX_COMPRESSED_KEY_BYTES && codec != Compression.NONE) {
                    throw new InvalidBatchException(
                            TOO_LARGE,
                            "The key of record " + index + " has " + cursor.keyLength()
                                    + " bytes, and in a compressed batch it may have " + MAX_COMPRESSED_KEY_BYTES
                                    + ".");
                }
                long timestamp = cursor.timestamp();
                boolean lacksKey = rules.requireKeys() && !cursor.hasKey();
                String problem = lacksKey
                        ? "It has no key, which a compacted topic needs."
                        : problemWith(timestamp, rules, wallMs);
                if (problem != null) {
                    bad = bad != null ? bad : new BadRecords(meter);
                    bad.add(index, lacksKey ? INVALID_RECORD : INVALID_TIMESTAMP, problem);
                }
                maxTimestamp = Math.max(maxTimestamp, timestamp);
                consecutive &= cursor.offsetDelta() == index;
            }
        }
        if (bad != null) {
            bad.throwIfAny();
        }
        // Some clients leave the records' offsets or the max timestamp unset, and Kafka accepts both.
        if (codec != batch.compression() || !consecutive) {
            return new BatchRewriter(batch, meter)
                    .renumber()
                    .maxBytes(rules.maxBatchBytes())
                    .rewrite(index -> true, codec, rules.compressionLevel());
        }
        if (!rules.logAppendTime() && maxTimestamp != batch.maxTimestamp()) {
            batch.correctMaxTimestamp(maxTimestamp);
        }
        return batch;
    }

    private static @Nullable String problemWith(long timestamp, BatchRules rules, long wallMs) {
        if (rules.logAppendTime() || timestamp == RecordBatch.NO_TIMESTAMP) {
            return null;
        }
        boolean early = timestamp < wallMs;
        long distanceMs = early ? wallMs - timestamp : timestamp - wallMs;
        long limitMs = early ? rules.timestampBeforeMaxMs() : rules.timestampAfterMaxMs();
        if (distanceMs >= 0 && distanceMs <= limitMs) {
            return null;
        }
        String side = early ? "before" : "after";
        return "Its timestamp is more than " + limitMs + " ms " + side + " the broker's time, " + wallMs
                + ". Check the producer's clock, or raise message.timestamp." + side + ".max.ms.";
    }

    private static InvalidBatchException invalid(String message) {
        return new InvalidBatchException(INVALID_RECORD, message);
    }
}
