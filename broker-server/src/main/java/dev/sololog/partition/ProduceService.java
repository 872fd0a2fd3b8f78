package dev.sololog.partition;

import dev.sololog.metadata.Topic;
import dev.sololog.metadata.Topics;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.BatchRules;
import dev.sololog.protocol.record.BatchValidator;
import dev.sololog.protocol.record.Compression;
import dev.sololog.protocol.record.InvalidBatchException;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.schedule.Scheduler;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import dev.sololog.storage.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Validates producers' batches and appends them. That is done on the caller's event loop when it is sure to be quick,
 * and otherwise on a worker.
 */
public final class ProduceService {
    private static final int MAX_INLINE_BYTES = 2 << 20;
    /** Inflating or compressing a byte counts as this many. It is also the most that a batch may inflate inline. */
    private static final int CODEC_WEIGHT = 16;

    /**
     * A produce under way.
     *
     * @param applied completes once the batches are queued or written, so a later request cannot overtake them
     * @param answered completes once each write holds its result
     */
    public record Progress(CompletableFuture<?> applied, CompletableFuture<?> answered) {}

    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

    private final Topics topics;
    private final Admissions admissions;
    private final Scheduler scheduler;
    private final Clock clock;
    private final Executor workers;

    public ProduceService(
            Topics topics, Admissions.Registrar transactions, Scheduler scheduler, Clock clock, Executor workers) {
        this.topics = topics;
        this.admissions = new Admissions(transactions, workers);
        this.scheduler = scheduler;
        this.clock = clock;
        this.workers = workers;
    }

    /** Writes that are already refused are passed over. The caller flushes its queue afterwards. */
    public Progress produce(Caller caller, List<Write> writes, boolean acksAll, AppendQueue queue) {
        return produce(caller, null, writes, acksAll, queue);
    }

    /** Like the above, for a request that may name a transaction. */
    public Progress produce(
            Caller caller, Admissions.@Nullable Claim claim, List<Write> writes, boolean acksAll, AppendQueue queue) {
        boolean validated = validate(caller, claim, writes, acksAll, true);
        if (validated && !Admissions.areNeeded(claim, writes)) {
            return new Progress(DONE, enqueue(writes, acksAll, queue));
        }
        queue.flush();
        Supplier<Progress> append = () -> {
            AppendQueue own = new AppendQueue();
            Progress progress = new Progress(DONE, enqueue(writes, acksAll, own));
            own.flush();
            return progress;
        };
        CompletableFuture<Progress> appended = validated
                ? admissions.before(append, claim, writes)
                : DONE.thenComposeAsync(
                        start -> {
                            validate(caller, claim, writes, acksAll, false);
                            return admissions.before(append, claim, writes);
                        },
                        workers);
        return new Progress(appended, appended.thenCompose(Progress::answered));
    }

    /** Returns false if the rest needs a worker. */
    private boolean validate(
            Caller caller, Admissions.@Nullable Claim claim, List<Write> writes, boolean acksAll, boolean inline) {
        long wallMs = clock.wallMs();
        long cost = 0;
        for (Write write : writes) {
            if (!write.awaitsValidation()) {
                continue;
            }
            boolean capped = false;
            try {
                if (claim != null) {
                    topics.authorizer()
                            .require(caller, Operation.WRITE, ResourceType.TRANSACTIONAL_ID, claim.transactionalId());
                }
                Topic topic = writableTopic(caller, write.target(), acksAll);
                BatchRules rules = topic.rules();
                boolean usesCodec = rules.targetCompression() != null || write.claimedCompression() != Compression.NONE;
                long size = (long) write.records().remaining() * (usesCodec ? CODEC_WEIGHT : 1);
                cost += size;
                if (inline && cost > MAX_INLINE_BYTES) {
                    return false;
                }
                capped = inline && usesCodec && size < rules.maxInflatedBytes();
                RecordBatch batch =
                        BatchValidator.validate(write.records(), capped ? capped(rules, size) : rules, wallMs);
                if (claim == null && topics.authorizer().isOn() && batch.isTransactional()) {
                    throw new ApiException(
                            ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
                            "A transactional batch needs a transactional id.");
                }
                if (topic.isWaitingRoom()) {
                    scheduler.admit(topic, batch);
                }
                write.accept(topic, batch);
            } catch (ApiException | InvalidBatchException e) {
                if (capped
                        && e instanceof InvalidBatchException invalid
                        && invalid.reason() == InvalidBatchException.Reason.TOO_LARGE) {
                    return false;
                }
                write.refuse(e);
            }
        }
        return true;
    }

    private Topic writableTopic(Caller caller, PartitionRef target, boolean acksAll) {
        Topic topic = target.topicIn(topics, caller, Operation.WRITE);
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

    private static BatchRules capped(BatchRules rules, long maxInflatedBytes) {
        return new BatchRules(
                rules.maxBatchBytes(),
                maxInflatedBytes,
                rules.requireKeys(),
                rules.logAppendTime(),
                rules.timestampBeforeMaxMs(),
                rules.timestampAfterMaxMs(),
                rules.targetCompression(),
                rules.compressionLevel());
    }

    private static CompletableFuture<?> enqueue(List<Write> writes, boolean acksAll, AppendQueue queue) {
        CompletableFuture<List<Write>> answered = new CompletableFuture<>();
        AtomicInteger open = new AtomicInteger(writes.size() + 1);
        Runnable oneDone = () -> {
            if (open.decrementAndGet() == 0) {
                answered.complete(writes);
            }
        };
        for (Write write : writes) {
            if (write.error() == null) {
                queue.add(write, acksAll, oneDone);
            } else {
                oneDone.run();
            }
        }
        oneDone.run();
        return answered;
    }
}
