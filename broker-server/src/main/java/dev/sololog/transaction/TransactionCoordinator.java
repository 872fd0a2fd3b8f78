package dev.sololog.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sololog.group.Commit;
import dev.sololog.group.GroupCoordinator;
import dev.sololog.group.MemberRef;
import dev.sololog.metadata.ProducerIds;
import dev.sololog.metadata.TopicNames;
import dev.sololog.metadata.Topics;
import dev.sololog.partition.Admissions;
import dev.sololog.partition.Errors;
import dev.sololog.partition.PartitionRef;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Authorizer;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import dev.sololog.state.StateLog;
import dev.sololog.storage.log.LogId;
import dev.sololog.storage.time.Clock;
import dev.sololog.transaction.Transaction.Tenure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Transactional producers: a state machine over one log, under one lock. Any thread may call it, and no call blocks.
 * A future completes, perhaps on another thread, once what it reports is durable; a refusal fails it with an
 * {@link ApiException}, which for a lack of rights is thrown at once.
 *
 * <p>Both of Kafka's protocols are served, request by request. In the first, a producer adds each partition before it
 * writes there, and keeps its epoch. In the second (KIP-890), writing adds the partition, and each transaction ends its
 * epoch, so that no late request can touch the next.
 */
public final class TransactionCoordinator implements Admissions.Registrar, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionCoordinator.class);
    private static final long MAX_EXPIRY_PAUSE_MS = 60_000;

    private final Turns turns = new Turns();
    private final TransactionStore store;
    private final Participants participants;
    private final Endings endings;
    private final Authorizer authorizer;
    private final GroupCoordinator groups;
    private final ProducerIds producerIds;
    private final TransactionSettings settings;
    private final Clock clock;

    /** Replays the log. Nothing else may be called before {@link #start}. */
    public TransactionCoordinator(
            StateLog log,
            Topics topics,
            GroupCoordinator groups,
            ProducerIds producerIds,
            TransactionSettings settings,
            Clock clock) {
        this.store = new TransactionStore(log, turns, settings, clock);
        this.participants = new Participants(topics, groups, clock);
        this.endings = new Endings(turns, store, participants, producerIds, clock);
        this.authorizer = topics.authorizer();
        this.groups = groups;
        this.producerIds = producerIds;
        this.settings = settings;
        this.clock = clock;
        log.replay(store);
    }

    /** Reopens open transactions and starts the timers. Completes, given sync rounds, once the decided ones are ended. */
    public CompletableFuture<Void> start() {
        return turns.after(Turns.DONE, () -> {
            scheduleExpiry(false);
            return CompletableFuture.allOf(store.all().stream()
                    .filter(transaction -> transaction.phase().isOpen())
                    .map(endings::resume)
                    .toArray(CompletableFuture<?>[]::new));
        });
    }

    /**
     * Gives the caller the transactional id, shutting out its last holder and aborting what that left open.
     *
     * @param id null for a producer that is only idempotent
     * @param held what the caller holds already, or {@link Producer#NONE}
     */
    public CompletableFuture<Producer> initProducer(Caller caller, @Nullable String id, int timeoutMs, Producer held) {
        if (id == null) {
            if (!authorizer.allowsOnSome(caller, Operation.WRITE, ResourceType.TOPIC)) {
                authorizer.requireOnCluster(caller, Operation.IDEMPOTENT_WRITE);
            }
            return retriable(producerIds.next().thenApply(Producer::first));
        }
        requireWrite(caller, id);
        return inTurn(id, () -> {
            checkInit(id, timeoutMs, held);
            return nextHolder(store.find(id), held)
                    .thenCompose(holder -> turns.after(Turns.DONE, () -> {
                        store.write(Transaction.empty(id, new Tenure(holder, held, false), timeoutMs));
                        return store.durable().thenApply(done -> holder);
                    }));
        });
    }

    private void checkInit(String id, int timeoutMs, Producer held) {
        if (id.isEmpty() || (held.id() < 0) != (held.epoch() < 0)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "Give a transactional id, and both or neither of producer id and epoch.");
        }
        // Bytes that were not UTF-8 have grown in decoding.
        if (id.getBytes(UTF_8).length > Short.MAX_VALUE) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "A transactional id may have 32767 bytes of UTF-8.");
        }
        if (timeoutMs <= 0 || timeoutMs > settings.maxTimeoutMs()) {
            throw new ApiException(
                    ErrorCode.INVALID_TRANSACTION_TIMEOUT,
                    "transaction.timeout.ms must be 1 to " + settings.maxTimeoutMs()
                            + ", the broker's transaction.max.timeout.ms.");
        }
    }

    private CompletableFuture<Producer> nextHolder(@Nullable Transaction current, Producer held) {
        if (current == null) {
            return producerIds.next().thenApply(Producer::first);
        }
        if (current.tenure().isFormer(held)) {
            return completedFuture(current.holder());
        }
        if (held.id() >= 0 && !held.equals(current.holder())) {
            throw fenced(current);
        }
        return current.phase() == Phase.ONGOING
                ? endings.endAndBump(current, false, held, false)
                : endings.successorOf(current.holder());
    }

    /** Adds all the partitions or none, and gives a code for each, in order. */
    public CompletableFuture<List<ErrorCode>> addPartitions(
            Caller caller, String id, Producer producer, List<PartitionRef> partitions) {
        requireWrite(caller, id);
        List<LogId> logs = new ArrayList<>();
        List<ErrorCode> errors = new ArrayList<>();
        for (PartitionRef partition : partitions) {
            try {
                logs.add(participants.resolve(caller, partition));
                errors.add(ErrorCode.OPERATION_NOT_ATTEMPTED);
            } catch (ApiException e) {
                errors.add(e.error());
            }
        }
        return logs.size() < partitions.size()
                ? completedFuture(errors)
                : inTurn(id, () -> register(id, producer, logs, true))
                        .thenApply(done -> Collections.nCopies(logs.size(), ErrorCode.NONE));
    }

    /** Tells of each partition, in order, whether it is in the open transaction. */
    public CompletableFuture<List<ErrorCode>> verifyPartitions(
            Caller caller, String id, Producer producer, List<PartitionRef> partitions) {
        requireWrite(caller, id);
        return inTurn(id, () -> {
            Set<LogId> added = new HashSet<>(heldBy(id, producer).logs());
            List<ErrorCode> errors = new ArrayList<>();
            for (PartitionRef partition : partitions) {
                try {
                    errors.add(
                            added.contains(participants.resolve(caller, partition))
                                    ? ErrorCode.NONE
                                    : ErrorCode.INVALID_TXN_STATE);
                } catch (ApiException e) {
                    errors.add(e.error());
                }
            }
            return store.durable().thenApply(done -> errors);
        });
    }

    @Override
    public CompletableFuture<Void> admit(Admissions.Claim claim, long producerId, short epoch, List<LogId> logs) {
        String id = claim.transactionalId();
        return inTurn(id, () -> register(id, new Producer(producerId, epoch), logs, claim.addsPartitions()));
    }

    /** Lets the transaction take offsets. One log holds those of all groups. */
    public CompletableFuture<Void> addOffsets(Caller caller, String id, Producer producer, String groupId) {
        requireWrite(caller, id);
        authorizer.require(caller, Operation.READ, ResourceType.GROUP, groupId);
        return inTurn(id, () -> register(id, producer, List.of(participants.offsetsLog()), true));
    }

    /**
     * Stages offsets in the transaction, and gives a code for each, in order.
     *
     * @param adds whether this stands in for {@link #addOffsets}
     */
    public CompletableFuture<List<ErrorCode>> commitOffsets(
            Caller caller, String id, Producer producer, MemberRef member, List<Commit> commits, boolean adds) {
        requireWrite(caller, id);
        authorizer.require(caller, Operation.READ, ResourceType.GROUP, member.groupId());
        if (!commits.isEmpty() && commits.stream().noneMatch(commit -> groups.mayCommit(caller, commit.topic()))) {
            return completedFuture(Collections.nCopies(commits.size(), ErrorCode.TOPIC_AUTHORIZATION_FAILED));
        }
        return inTurn(
                id,
                () -> turns.after(
                        register(id, producer, List.of(participants.offsetsLog()), adds),
                        () -> groups.stageOffsets(caller, member, commits, producer.id(), producer.epoch())));
    }

    /** The logs are opened within this turn, so no marker can come between the registration and that. */
    private CompletableFuture<Void> register(String id, Producer producer, List<LogId> logs, boolean mayAdd) {
        Transaction current = heldBy(id, producer);
        if (!current.covers(logs)) {
            if (!mayAdd) {
                throw new ApiException(
                        ErrorCode.INVALID_TXN_STATE,
                        "The partition has not been added to a transaction of " + TopicNames.quote(id) + ".");
            }
            Transaction grown = current.adding(logs, clock.wallMs());
            store.write(grown);
            if (current.phase() != Phase.ONGOING) {
                endings.startTimeout(grown);
            }
        }
        return store.durable().thenRun(() -> participants.admit(logs, producer));
    }

    /**
     * Commits or aborts, and gives what the producer is to go on with. By then readers can see the outcome.
     *
     * @param bumps whether the producer expects a new epoch
     */
    public CompletableFuture<Producer> end(Caller caller, String id, Producer producer, boolean commit, boolean bumps) {
        requireWrite(caller, id);
        return inTurn(id, () -> {
            Transaction last = store.find(id);
            if (last != null && last.tenure().isFormer(producer)) {
                // Only a producer that will take the new epoch may carry on after a timeout.
                if (last.phase() == Phase.EMPTY || (last.tenure().timedOut() && (commit || !bumps))) {
                    throw fenced(last);
                }
                return repeat(last, commit);
            }
            Transaction current = heldBy(id, producer);
            if (current.phase() == Phase.ONGOING && !bumps) {
                return endings.end(current, commit, current.tenure());
            }
            if (!bumps) {
                return repeat(current, commit);
            }
            // An abort needs nothing open, since a write that would open a transaction may still be on its way.
            boolean repeatsCommit = current.phase() == Phase.COMPLETE_COMMIT
                    && current.tenure().former().id() < 0;
            if (commit && current.phase() != Phase.ONGOING && !repeatsCommit) {
                throw cannotEnd(current, true);
            }
            return endings.endAndBump(current, commit, producer, false);
        });
    }

    private static CompletableFuture<Producer> repeat(Transaction last, boolean commit) {
        if (last.phase() != Phase.complete(commit)) {
            throw cannotEnd(last, commit);
        }
        return completedFuture(last.holder());
    }

    private void requireWrite(Caller caller, String id) {
        authorizer.require(caller, Operation.WRITE, ResourceType.TRANSACTIONAL_ID, id);
    }

    private Transaction heldBy(String id, Producer producer) {
        Transaction current = store.find(id);
        if (current == null
                || (current.holder().id() != producer.id() && !current.tenure().isFormer(producer))) {
            throw new ApiException(
                    ErrorCode.INVALID_PRODUCER_ID_MAPPING,
                    "Producer " + producer.id() + " does not hold the transactional id " + TopicNames.quote(id)
                            + ", which may have expired. Start a new producer.");
        }
        if (!current.holder().equals(producer)) {
            throw fenced(current);
        }
        return current;
    }

    private static ApiException fenced(Transaction current) {
        return new ApiException(
                ErrorCode.PRODUCER_FENCED,
                "The transactional id " + TopicNames.quote(current.id()) + " has moved on to epoch "
                        + current.holder().epoch()
                        + (current.tenure().timedOut()
                                ? ", as its transaction outlasted transaction.timeout.ms."
                                : "."));
    }

    private static ApiException cannotEnd(Transaction current, boolean commit) {
        return new ApiException(
                ErrorCode.INVALID_TXN_STATE,
                "Cannot " + (commit ? "commit" : "abort") + " a transaction that is " + current.phase().label + ".");
    }

    /** Runs an operation in its turn, and never on a transaction that is decided but unfinished. */
    private <T> CompletableFuture<T> inTurn(String id, Supplier<CompletableFuture<T>> operation) {
        return retriable(turns.take(id, () -> turns.after(endings.finish(id), operation)));
    }

    /** Clients give up on a storage error from a coordinator, though the disk may well recover. */
    private static <T> CompletableFuture<T> retriable(CompletableFuture<T> result) {
        return result.exceptionally(failure -> {
            ApiException error = Errors.of(failure);
            throw error.error() == ErrorCode.KAFKA_STORAGE_ERROR ? Turns.unavailable(error.getMessage()) : error;
        });
    }

    /** The stored ids, once what they say is durable. */
    <T> CompletableFuture<T> read(Function<TransactionStore, T> query) {
        return retriable(turns.after(Turns.DONE, () -> {
            T result = query.apply(store);
            return store.durable().thenApply(done -> result);
        }));
    }

    private void scheduleExpiry(boolean atOnce) {
        long pauseMs = atOnce ? 0 : Math.min(settings.idExpirationMs(), MAX_EXPIRY_PAUSE_MS);
        clock.schedule(pauseMs, () -> turns.run(this::expire));
    }

    private void expire() {
        try {
            scheduleExpiry(store.expireSome());
        } catch (ApiException e) {
            LOG.warn("Could not remove expired transactional ids yet: {}", e.getMessage());
            scheduleExpiry(false);
        }
    }

    /** Nothing is appended once this returns. */
    @Override
    public void close() {
        turns.close();
    }
}
