package dev.sololog.state;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The log behind one state machine. All calls are made under the lock of the machine's {@link StateRuntime}. A failed
 * append throws an {@code ApiException} with {@code KAFKA_STORAGE_ERROR} and applies nothing.
 */
public interface StateLog {
    /** Applies all stored records to the machine. Each later append is applied to it too, before the append returns. */
    void replay(StateMachine machine);

    /** Appends the records as one batch, so that a crash keeps all or none. */
    void append(List<StateRecord> records);

    /** The same for records that no reply waits for. They become durable with the next that are awaited, or within seconds. */
    default void appendUnawaited(List<StateRecord> records) {
        append(records);
    }

    void appendTransactional(List<StateRecord> records, long producerId, short epoch);

    /** Appends a transaction's commit or abort marker (a control batch), and returns its offset. */
    long appendMarker(long producerId, short epoch, boolean committed);

    /** Completes, perhaps on another thread, once all that was appended so far may be acknowledged. */
    CompletableFuture<Void> durable();

    /** Fsyncs all that was appended, on this thread, so an event loop must not call it. */
    void syncNow() throws IOException;
}
