package dev.sololog.storage.log;

import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds clients' appends to a disk budget. Whoever measures the folder turns what it finds into marks on the count of
 * appended bytes, so that an append only compares numbers. Guarded by its own monitor, but read without it.
 */
public final class SpaceGate {
    private final LongSupplier appendedBytes;
    private volatile Marks marks = new Marks(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, "", () -> {});
    private volatile CompletableFuture<@Nullable Void> nextMarks = new CompletableFuture<>();

    /**
     * Counts of appended bytes from which something happens.
     *
     * @param wakeAt the measurer is woken
     * @param waitAt acknowledgements wait for the next marks, which slows producers while room is being made
     * @param refuseAt clients are refused, with the message
     */
    public record Marks(long wakeAt, long waitAt, long refuseAt, String refusal, Runnable wake) {}

    SpaceGate(LongSupplier appendedBytes) {
        this.appendedBytes = appendedBytes;
    }

    public long appendedBytes() {
        return appendedBytes.getAsLong();
    }

    public void set(Marks newMarks) {
        CompletableFuture<@Nullable Void> waiting;
        synchronized (this) {
            marks = newMarks;
            waiting = nextMarks;
            nextMarks = new CompletableFuture<>();
        }
        waiting.complete(null);
    }

    /** Why clients are refused now, or null. */
    public @Nullable String refusal() {
        Marks now = marks;
        return appendedBytes() >= now.refuseAt() ? now.refusal() : null;
    }

    void appended() {
        Marks now = marks;
        if (appendedBytes() >= now.wakeAt()) {
            now.wake().run();
        }
    }

    /** The acknowledgement, put off until there is room if there is none. */
    CompletableFuture<@Nullable Void> pace(CompletableFuture<@Nullable Void> acknowledgement) {
        CompletableFuture<@Nullable Void> next = nextMarks;
        return appendedBytes() >= marks.waitAt() ? next.thenCompose(room -> acknowledgement) : acknowledgement;
    }
}
