package dev.sololog.storage.time;

/** Wall time for what is stored, monotonic time for what is awaited, and the timers that follow the latter. */
public interface Clock {
    /** Milliseconds since the epoch. May jump either way. */
    long wallMs();

    /** Milliseconds since an arbitrary start. Never goes back. */
    long monotonicMs();

    /** Runs a task once, after the delay. The task must not block: all timers share a thread. */
    Timer schedule(long delayMs, Runnable task);

    /** A scheduled task. */
    interface Timer {
        /** Drops the task. One that has already begun still runs, so a task rechecks the state it acts on. */
        void cancel();
    }
}
