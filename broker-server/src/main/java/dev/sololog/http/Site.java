package dev.sololog.http;

import java.util.concurrent.CompletableFuture;

/** What an {@link HttpListener} serves. */
public interface Site {
    /** Called on the event loop, so it must not block. A failure is answered as an error. */
    CompletableFuture<Response> serve(Request request);
}
