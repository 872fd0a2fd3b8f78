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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Transactions that a partition has open and no transactional id accounts for, as after a repair that gave up their
 * records. Nothing else would end them, so they would hold back {@code read_committed} consumers for ever.
 */
final class Orphans {
    private static final Logger LOG = LoggerFactory.getLogger(Orphans.class);

    private record Part(long producerId, LogId log) {}

    private Orphans() {}

    /** Aborts all but the known ones. For start-up, when no transaction can begin meanwhile. */
    static CompletableFuture<Void> abort(List<Transaction> known, Topics topics, Participants participants) {
        Set<Part> knownParts = new HashSet<>();
        for (Transaction transaction : known) {
            Producer writer = transaction.phase().isDecided() ? transaction.marker() : transaction.holder();
            transaction.logs().forEach(log -> knownParts.add(new Part(writer.id(), log)));
        }
        List<CompletableFuture<?>> markers = new ArrayList<>();
        for (Topic topic : topics.all()) {
            for (Log log : topic.logs()) {
                for (ProducerState producer : log.producers()) {
                    if (producer.isInTransaction() && !knownParts.contains(new Part(producer.id(), log.id()))) {
                        markers.add(abort(log, producer, participants));
                    }
                }
            }
        }
        return CompletableFuture.allOf(markers.toArray(CompletableFuture<?>[]::new));
    }

    private static CompletableFuture<?> abort(Log log, ProducerState producer, Participants participants) {
        LOG.warn(
                "Aborting the transaction at offset {} of {}, as no transactional id accounts for it",
                producer.transactionStart(),
                log.name());
        return participants
                .mark(log.id(), new Producer(producer.id(), producer.epoch()), false)
                .exceptionally(failure -> {
                    LOG.warn(
                            "The transaction in {} stays open until the next start: {}",
                            log.name(),
                            Errors.of(failure).getMessage());
                    return null;
                });
    }
}
