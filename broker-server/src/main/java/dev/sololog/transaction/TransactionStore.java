package dev.sololog.transaction;

import dev.sololog.protocol.state.RecordTypes;
import dev.sololog.protocol.state.TransactionKey;
import dev.sololog.protocol.state.TransactionValue;
import dev.sololog.state.StateMachine;
import dev.sololog.state.StateRecord;
import dev.sololog.state.StateRuntime;
import dev.sololog.storage.memory.Account;
import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.WarningTimer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transactional ids replayed from the log, least recently changed first. Guarded by the runtime's lock. */
final class TransactionStore implements StateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionStore.class);

    private static final int MAX_REMOVALS_PER_BATCH = 100;

    private record StoredTransaction(TransactionMetadata transaction, long changedMs) {}

    private final Map<String, StoredTransaction> byId = new LinkedHashMap<>();

    private final StateRuntime runtime;
    private final OperationQueues queues;
    private final TransactionSettings settings;
    private final Clock clock;
    private final Account memory;
    private final WarningTimer warnings;

    TransactionStore(StateRuntime runtime, OperationQueues queues, TransactionSettings settings, Account memory) {
        this.runtime = runtime;
        this.queues = queues;
        this.settings = settings;
        this.clock = runtime.clock();
        this.memory = memory;
        this.warnings = new WarningTimer(clock);
    }

    @Nullable
    TransactionMetadata find(String id) {
        StoredTransaction stored = byId.get(id);
        return stored == null ? null : stored.transaction();
    }

    /** Searches all ids, so it is only for an operator's request. */
    @Nullable
    TransactionMetadata findUnfinished(long producerId) {
        return byId.values().stream()
                .map(StoredTransaction::transaction)
                .filter(found -> found.state().isUnfinished()
                        && (found.holder().id() == producerId || found.marker().id() == producerId))
                .findAny()
                .orElse(null);
    }

    List<TransactionMetadata> all() {
        return byId.values().stream().map(StoredTransaction::transaction).toList();
    }

    void write(TransactionMetadata transaction) {
        makeRoomFor(transaction);
        runtime.log().append(List.of(recordOf(transaction)));
    }

    void complete(TransactionMetadata decided, List<WrittenMarker> markers) {
        runtime.log().appendUnawaited(List.of(MarkerHistory.record(markers), recordOf(decided.completed())));
    }

    private StateRecord recordOf(TransactionMetadata transaction) {
        return StateRecord.of(
                RecordTypes.TRANSACTION,
                new TransactionKey().transactionalId(transaction.id()),
                transaction.toValue().changedMs(clock.wallMs()));
    }

    CompletableFuture<Void> durable() {
        return runtime.log().durable();
    }

    void forget(Predicate<TransactionMetadata> which) {
        runtime.log()
                .append(byId.values().stream()
                        .filter(stored -> which.test(stored.transaction()))
                        .map(TransactionStore::tombstone)
                        .toList());
    }

    /** Forgets some of the ids that have been idle for too long, and returns whether there may be more. */
    boolean expireSome() {
        long beforeMs = clock.wallMs() - settings.idExpirationMs();
        List<StateRecord> tombstones = idle().filter(stored -> stored.changedMs() <= beforeMs)
                .limit(MAX_REMOVALS_PER_BATCH)
                .map(TransactionStore::tombstone)
                .toList();
        runtime.log().append(tombstones);
        return tombstones.size() == MAX_REMOVALS_PER_BATCH;
    }

    /** Evicts idle ids to make room for new ones, since some clients, such as Flink, use a new id per transaction. */
    private void makeRoomFor(TransactionMetadata next) {
        TransactionMetadata before = find(next.id());
        long moreBytes = heapBytes(next) - heapBytes(before);
        while ((before == null && byId.size() >= settings.maxIds()) || !memory.hasRoomFor(moreBytes)) {
            warnOfBound();
            StoredTransaction oldest = idle().findFirst()
                    .orElseThrow(() -> StateRuntime.unavailable(
                            memory.hasRoomFor(moreBytes)
                                    ? "All of max.transactional.ids have a transaction open."
                                    : memory.refuse()));
            runtime.log().append(List.of(tombstone(oldest)));
        }
    }

    private void warnOfBound() {
        if (warnings.isDue()) {
            LOG.warn(
                    "There is no room for more than {} transactional ids. The longest idle are forgotten early; if none"
                            + " is idle, producers wait. Raise {}.",
                    byId.size(),
                    byId.size() >= settings.maxIds() ? "max.transactional.ids" : "the heap size");
        }
    }

    private Stream<StoredTransaction> idle() {
        return byId.values().stream()
                .filter(stored -> !stored.transaction().state().isUnfinished()
                        && !queues.isBusy(stored.transaction().id()));
    }

    private static long heapBytes(@Nullable TransactionMetadata transaction) {
        if (transaction == null) {
            return 0;
        }
        // An open transaction also has a timer and a list of partitions.
        long openBytes = transaction.state().isUnfinished()
                ? 320 + 100L * transaction.logs().size()
                : 0;
        return 272 + 2L * transaction.id().length() + openBytes;
    }

    private static StateRecord tombstone(StoredTransaction stored) {
        return StateRecord.tombstone(
                RecordTypes.TRANSACTION,
                new TransactionKey().transactionalId(stored.transaction().id()));
    }

    @Override
    public void apply(StateRecord record, long offset) {
        if (record.is(RecordTypes.TRANSACTION_MARKERS)) {
            // Only recovery uses this record, but an unknown version must still stop start-up.
            record.requireValue(RecordTypes.TRANSACTION_MARKERS);
            return;
        }
        if (!record.is(RecordTypes.TRANSACTION)) {
            throw record.unknownType();
        }
        String id = record.key(RecordTypes.TRANSACTION).transactionalId();
        TransactionValue value = record.value(RecordTypes.TRANSACTION);
        memory.add(-heapBytes(find(id)));
        byId.remove(id);
        if (value != null) {
            TransactionMetadata transaction = TransactionMetadata.of(id, value);
            byId.put(id, new StoredTransaction(transaction, value.changedMs()));
            memory.add(heapBytes(transaction));
        }
    }
}
