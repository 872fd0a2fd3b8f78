package dev.sololog.transaction;

import dev.sololog.metadata.Topic;
import dev.sololog.metadata.Topics;
import dev.sololog.partition.Errors;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogId;
import dev.sololog.storage.producer.ProducerState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Transactions that a partition has open and no transactional id accounts for, as after a repair that gave up their
 * records. Nothing else would end them, so they would hold back {@code read_committed} consumers for ever.
 */
final class Orphans {
    private static final Logger LOG = LoggerFactory.getLogger(Orphans.class);

    private record Part(long producerId, LogId log) {}

    private record Orphan(Log log, ProducerState producer) {}

    private Orphans() {}

    /**
     * For start-up, under the coordinator's lock. An id whose record lacks a part of its transaction is forgotten at once,
     * and all the parts are aborted, or its producer could go on to commit the others.
     */
    static CompletableFuture<Void> abort(TransactionStore store, Topics topics, Participants participants) {
        Set<Long> producerIds = find(store, topics).stream()
                .map(orphan -> orphan.producer().id())
                .collect(Collectors.toSet());
        if (producerIds.isEmpty()) {
            return Turns.DONE;
        }
        return Turns.DONE
                .thenCompose(start -> {
                    store.forget(transaction -> !transaction.phase().isDecided()
                            && producerIds.contains(transaction.holder().id()));
                    List<Orphan> orphans = find(store, topics);
                    return store.durable()
                            .thenCompose(forgotten -> CompletableFuture.allOf(orphans.stream()
                                    .map(orphan -> abort(orphan, participants))
                                    .toArray(CompletableFuture<?>[]::new)));
                })
                .exceptionally(failure -> {
                    LOG.warn(
                            "A transaction stays open until the next start: {}",
                            Errors.of(failure).getMessage());
                    return null;
                });
    }

    private static List<Orphan> find(TransactionStore store, Topics topics) {
        Set<Part> known = new HashSet<>();
        for (Transaction transaction : store.all()) {
            Producer writer = transaction.phase().isDecided() ? transaction.marker() : transaction.holder();
            transaction.logs().forEach(log -> known.add(new Part(writer.id(), log)));
        }
        List<Orphan> orphans = new ArrayList<>();
        for (Topic topic : topics.all()) {
            for (Log log : topic.logs()) {
                for (ProducerState producer : log.producers()) {
                    if (producer.isInTransaction() && !known.contains(new Part(producer.id(), log.id()))) {
                        orphans.add(new Orphan(log, producer));
                    }
                }
            }
        }
        return orphans;
    }

    private static CompletableFuture<?> abort(Orphan orphan, Participants participants) {
        ProducerState producer = orphan.producer();
        LOG.warn(
                "Aborting the transaction at offset {} of {}, as no transactional id accounts for it",
                producer.transactionStart(),
                orphan.log().name());
        return participants.mark(orphan.log().id(), new Producer(producer.id(), producer.epoch()), false);
    }
}
