package dev.sololog.network;

import dev.sololog.protocol.Api;
import dev.sololog.protocol.Message;
import java.util.concurrent.CompletableFuture;

/**
 * A request that has been handed to its handler, and the reply that will come of it.
 *
 * @param elements how many its lists hold
 */
record Exchange(Api<?, ?> api, Call call, CompletableFuture<? extends Message> reply, int elements) {
    private static final long HEAP_BYTES_PER_ELEMENT = 400;

    /** Roughly what the decoded request, the work on it and its reply take. */
    long heapBytes() {
        return elements * HEAP_BYTES_PER_ELEMENT;
    }

    /** Completes when the connection's next request may begin. */
    CompletableFuture<?> gate() {
        CompletableFuture<?> applied = call.applied();
        return applied != null ? applied : reply;
    }
}
