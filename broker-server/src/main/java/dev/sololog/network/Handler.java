package dev.sololog.network;

import dev.sololog.protocol.Api;
import dev.sololog.protocol.Message;
import java.util.concurrent.CompletableFuture;

/**
 * Translates one kind of request to a service call and back. It runs on an event loop and never blocks. An error for
 * the client goes in the reply; a failed future closes the connection.
 */
public interface Handler<Q extends Message, R extends Message> {
    /** The request, at all the versions that its codec has. */
    Api<Q, R> api();

    Access access();

    CompletableFuture<R> handle(Q request, Call call);
}
