package dev.sololog.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.storage.log.LogId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets transactional batches admitted to their logs. Only a transaction's first batch for a partition can need that,
 * so the rest never meet the coordinator. The log has the last word: it checks again as it appends.
 */
public final class Admissions {
    /** The thread that synced a registration appends up to this much itself, so that it all joins the next round. */
    private static final int MAX_BYTES_WITHOUT_WORKER = 64 * 1024;

    /**
     * The transaction that a request names.
     *
     * @param addsPartitions whether writing to a partition adds it to the transaction
     */
    public record Claim(String transactionalId, boolean addsPartitions) {}

    /** The transaction coordinator, as this package needs it. */
    public interface Registrar {
        /** Completes once the logs are durably part of the producer's transaction, and take its batches. */
        CompletableFuture<Void> admit(Claim claim, long producerId, short epoch, List<LogId> logs);
    }

    /** Comparable, since a request may choose ids that share a hash code. */
    private record Sender(long producerId, short epoch) implements Comparable<Sender> {
        @Override
        public int compareTo(Sender other) {
            int byId = Long.compare(producerId, other.producerId);
            return byId != 0 ? byId : Short.compare(epoch, other.epoch);
        }
    }

    private final Registrar registrar;
    private final Executor workers;

    Admissions(Registrar registrar, Executor workers) {
        this.registrar = registrar;
        this.workers = workers;
    }

    static boolean areNeeded(@Nullable Claim claim, List<Write> writes) {
        return claim != null && writes.stream().anyMatch(Admissions::awaitsAdmission);
    }

    private static boolean awaitsAdmission(Write write) {
        return write.error() == null
                && write.batch().isTransactional()
                && !write.log()
                        .isAdmitted(write.batch().producerId(), write.batch().producerEpoch());
    }

    /** Runs the append once each validated write is admitted or refused. */
    <T> CompletableFuture<T> before(Supplier<T> append, @Nullable Claim claim, List<Write> writes) {
        if (claim == null) {
            return completedFuture(append.get());
        }
        Map<Sender, List<Write>> waiting = new LinkedHashMap<>();
        long bytes = 0;
        for (Write write : writes) {
            bytes += write.error() == null ? write.batch().sizeInBytes() : 0;
            if (awaitsAdmission(write)) {
                Sender sender =
                        new Sender(write.batch().producerId(), write.batch().producerEpoch());
                waiting.computeIfAbsent(sender, key -> new ArrayList<>()).add(write);
            }
        }
        return CompletableFuture.allOf(waiting.entrySet().stream()
                        .map(entry -> admit(claim, entry.getKey(), entry.getValue()))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApplyAsync(done -> append.get(), bytes > MAX_BYTES_WITHOUT_WORKER ? workers : Runnable::run);
    }

    private CompletableFuture<?> admit(Claim claim, Sender sender, List<Write> writes) {
        List<LogId> logs = writes.stream().map(write -> write.log().id()).toList();
        return registrar.admit(claim, sender.producerId(), sender.epoch(), logs).exceptionally(failure -> {
            ApiException refusal = Errors.of(failure);
            writes.forEach(write -> write.refuse(new ApiException(forProducer(refusal.error()), refusal.getMessage())));
            return null;
        });
    }

    /** The code that has the same effect in the reply to a Produce. */
    private static ErrorCode forProducer(ErrorCode error) {
        return switch (error) {
            case PRODUCER_FENCED -> ErrorCode.INVALID_PRODUCER_EPOCH;
            case COORDINATOR_NOT_AVAILABLE, CONCURRENT_TRANSACTIONS -> ErrorCode.NOT_ENOUGH_REPLICAS;
            default -> error;
        };
    }
}
