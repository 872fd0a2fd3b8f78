package dev.sololog.transaction;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The coordinator's one lock, and the order of its work. An operation is a chain of steps, each run under the lock and
 * each waiting, without it, for the disk. Operations on one transactional id take turns, so none sees another half
 * done, and a request that arrives during a commit waits instead of being told to come back.
 */
final class Turns {
    static final CompletableFuture<Void> DONE = CompletableFuture.allOf();

    private static final int MAX_LINE_LENGTH = 32;

    /** The operations on one id that are running or waiting. */
    private static final class Line {
        CompletableFuture<?> last = DONE;
        int length;
    }

    private final Map<String, Line> lines = new HashMap<>();
    private boolean closed;

    /** An error after which clients look for the coordinator and try again. */
    static ApiException unavailable(String reason) {
        return new ApiException(ErrorCode.COORDINATOR_NOT_AVAILABLE, reason);
    }

    /** Runs an operation once the earlier ones on that id have ended. */
    <T> CompletableFuture<T> take(String id, Supplier<CompletableFuture<T>> operation) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        CompletableFuture<?> earlier;
        Line line;
        synchronized (this) {
            line = lines.computeIfAbsent(id, key -> new Line());
            if (line.length == MAX_LINE_LENGTH) {
                return CompletableFuture.failedFuture(new ApiException(
                        ErrorCode.CONCURRENT_TRANSACTIONS, "Too many requests wait for this transactional id."));
            }
            line.length++;
            earlier = line.last;
            line.last = ended;
        }
        return after(earlier, operation).whenComplete((result, failure) -> {
            leave(id, line);
            ended.complete(true);
        });
    }

    private synchronized void leave(String id, Line line) {
        if (--line.length == 0) {
            lines.remove(id);
        }
    }

    synchronized boolean isBusy(String id) {
        return lines.containsKey(id);
    }

    /** Runs the next step of an operation, if the last one succeeds. */
    <T> CompletableFuture<T> after(CompletableFuture<?> last, Supplier<CompletableFuture<T>> step) {
        return last.thenCompose(done -> step(step));
    }

    private synchronized <T> CompletableFuture<T> step(Supplier<CompletableFuture<T>> step) {
        if (closed) {
            throw unavailable("The broker is shutting down.");
        }
        return step.get();
    }

    /** Runs a task that no request waits for. */
    synchronized void run(Runnable task) {
        if (!closed) {
            task.run();
        }
    }

    synchronized void close() {
        closed = true;
    }
}
