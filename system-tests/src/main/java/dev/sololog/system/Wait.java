package dev.sololog.system;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what another process does, and can only be polled. */
public final class Wait {
    /** Generous, because test machines are busy and a test that passes never waits this long. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final long MIN_PAUSE_NANOS = 1_000_000;

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) {
        until(what, PATIENCE, condition);
    }

    /** Looks less often as time passes, but overshoots by no more than 1 ms or 1%, so a wait can be timed. */
    public static void until(String what, Duration limit, BooleanSupplier condition) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long waitedNanos = System.nanoTime() - startNanos;
            if (waitedNanos > limit.toNanos()) {
                throw new IllegalStateException("Waited " + limit.toMillis() + " ms in vain for " + what);
            }
            LockSupport.parkNanos(Math.max(MIN_PAUSE_NANOS, waitedNanos / 100));
        }
    }
}
