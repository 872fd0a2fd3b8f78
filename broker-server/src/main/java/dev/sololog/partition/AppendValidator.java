package dev.sololog.partition;

import dev.sololog.metadata.Topic;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.BadRecord;
import dev.sololog.protocol.record.BatchRules;
import dev.sololog.protocol.record.BatchValidator;
import dev.sololog.protocol.record.Compression;
import dev.sololog.protocol.record.InvalidBatchException;
import dev.sololog.protocol.record.LargeBatches;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the ACLs and the batches of one Produce request. Used by one thread at a time. */
final class AppendValidator {
    private static final int MAX_INLINE_BYTES = 2 << 20;

    /**
     * The cost of decompressing or compressing a byte, relative to checking an uncompressed one. Also the highest
     * compression ratio that is decompressed on an event loop.
     */
    private static final int CODEC_WEIGHT = 16;

    /** Recompression can make a small request's batches far larger, and all stay on the heap until appended. */
    private static final int MAX_REWRITTEN_BYTES = 32 << 20;

    /** Where validation runs. Each lane accepts more work than the one before, and takes over what that one left. */
    enum Lane {
        EVENT_LOOP,
        ANY_WORKER,
        ONE_AT_A_TIME
    }

    private final ProduceService service;
    private final Caller caller;
    private final @Nullable TransactionContext transaction;
    private final boolean acksAll;
    private final BatchMemory memory;
    /** Those that apply to the append in hand. */
    private List<AppendCheck> checks = List.of();

    private long cost;
    private long rewrittenBytes;

    AppendValidator(
            ProduceService service,
            Caller caller,
            @Nullable TransactionContext transaction,
            boolean acksAll,
            BatchMemory memory) {
        this.service = service;
        this.caller = caller;
        this.transaction = transaction;
        this.acksAll = acksAll;
        this.memory = memory;
    }

    /**
     * Accepts or refuses each undecided append, in order. Returns false at the first that is too costly for the lane.
     */
    boolean validate(List<PartitionAppend> appends, Lane lane) {
        long wallMs = service.clock().wallMs();
        cost = 0;
        rewrittenBytes = 0;
        for (PartitionAppend append : appends) {
            if (append.awaitsValidation() && !tryValidate(append, lane, wallMs)) {
                return false;
            }
        }
        return true;
    }

    private boolean tryValidate(PartitionAppend append, Lane lane, long wallMs) {
        long heldBytes = memory.bytes();
        try {
            Topic topic = writableTopic(append.target());
            append.address(topic);
            RecordBatch batch = validBatch(append, rulesOf(topic), lane, wallMs);
            if (batch == null) {
                memory.shrinkTo(heldBytes);
                return false;
            }
            admit(append, topic, batch);
        } catch (BatchMemory.Exhausted e) {
            memory.shrinkTo(heldBytes);
            if (lane != Lane.ONE_AT_A_TIME) {
                return false;
            }
            append.refuse(memory.refusal());
        } catch (ApiException | InvalidBatchException e) {
            append.refuse(e);
            memory.shrinkTo(heldBytes + BadRecord.heapBytes(append.badRecords()));
        }
        return true;
    }

    private Topic writableTopic(PartitionRef target) {
        if (transaction != null) {
            service.authorizer()
                    .require(caller, Operation.WRITE, ResourceType.TRANSACTIONAL_ID, transaction.transactionalId());
        }
        Topic topic = target.topicIn(service.topics(), caller, Operation.WRITE);
        checks = checksFor(topic);
        for (AppendCheck check : checks) {
            check.authorize(caller, topic);
        }
        topic.log(target.partition());
        if (topic.isInternal()) {
            throw new ApiException(
                    ErrorCode.INVALID_TOPIC_EXCEPTION,
                    topic.name() + " holds the broker's own state and takes no records.");
        }
        if (acksAll && topic.lacksReplicas()) {
            throw new ApiException(
                    ErrorCode.NOT_ENOUGH_REPLICAS,
                    "Topic '" + topic.name()
                            + "' has min.insync.replicas above 1, and the broker has replication.strict=true.");
        }
        return topic;
    }

    private List<AppendCheck> checksFor(Topic topic) {
        List<AppendCheck> found = new ArrayList<>();
        for (AppendCheck check : service.checks()) {
            if (check.appliesTo(topic)) {
                found.add(check);
            }
        }
        return found;
    }

    private BatchRules rulesOf(Topic topic) {
        BatchRules rules = topic.rules();
        for (AppendCheck check : checks) {
            rules = rules.decompressingAtMost(check.maxDecompressedBytes());
        }
        return rules;
    }

    /** Returns null if the batch is too large for the lane, either as sent or once decompressed. */
    private @Nullable RecordBatch validBatch(PartitionAppend append, BatchRules rules, Lane lane, long wallMs) {
        int sentBytes = append.records().remaining();
        boolean usesCodec = rules.targetCompression() != null || append.claimedCompression() != Compression.NONE;
        long weight = (long) sentBytes * (usesCodec ? CODEC_WEIGHT : 1);
        cost += weight;
        if ((lane == Lane.EVENT_LOOP && cost > MAX_INLINE_BYTES)
                || (lane == Lane.ANY_WORKER && rewrittenBytes + sentBytes > LargeBatches.SMALL_BYTES)) {
            return null;
        }
        if (rewrittenBytes > MAX_REWRITTEN_BYTES) {
            // Clients retry this error, and resend only the refused batches, so the next request is smaller.
            throw new ApiException(
                    ErrorCode.REQUEST_TIMED_OUT,
                    "In the topics' compression.type the request is over " + MAX_REWRITTEN_BYTES
                            + " bytes. Send the rest again.");
        }
        long laneBytes = lane == Lane.EVENT_LOOP ? weight : LargeBatches.SMALL_BYTES;
        boolean laneLimits = lane != Lane.ONE_AT_A_TIME && usesCodec && laneBytes < rules.maxDecompressedBytes();
        try {
            return BatchValidator.validate(
                    append.records(), laneLimits ? rules.decompressingAtMost(laneBytes) : rules, wallMs, memory);
        } catch (InvalidBatchException e) {
            if (laneLimits && e.reason() == InvalidBatchException.Defect.TOO_LARGE) {
                return null;
            }
            throw e;
        }
    }

    private void admit(PartitionAppend append, Topic topic, RecordBatch batch) {
        if (transaction == null && service.authorizer().isOn() && batch.isTransactional()) {
            throw new ApiException(
                    ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED, "A transactional batch needs a transactional id.");
        }
        for (AppendCheck check : checks) {
            append.admitted(check.admit(topic, append.target().partition(), batch, memory));
        }
        boolean isRewritten = batch.sizeInBytes() != append.records().remaining();
        rewrittenBytes += isRewritten ? batch.sizeInBytes() : 0;
        append.accept(batch);
    }
}
