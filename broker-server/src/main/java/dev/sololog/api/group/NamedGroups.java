package dev.sololog.api.group;

import dev.sololog.api.Replies;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** For requests that name several groups. */
final class NamedGroups {
    /** Each takes some hundred bytes of heap, for a few on the wire. */
    private static final int MAX_PER_REQUEST = 100_000;

    private NamedGroups() {}

    /** Asks once for each distinct group, so that repeating a large one's name cannot inflate the reply. */
    static <G, R> CompletableFuture<List<R>> each(Collection<G> groups, Function<G, CompletableFuture<R>> part) {
        if (groups.size() > MAX_PER_REQUEST) {
            return CompletableFuture.failedFuture(new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "A request names " + groups.size() + " groups; send at most " + MAX_PER_REQUEST + " at a time"));
        }
        return Replies.each(new LinkedHashSet<>(groups), part);
    }
}
