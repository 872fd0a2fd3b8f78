package dev.sololog.storage.time;

import java.util.Comparator;
import java.util.TreeSet;

/** A clock that moves only when told to. Timers run on the thread that moves it. */
public final class FakeClock implements Clock {
    private record Scheduled(long dueMs, long order, Runnable task) {}

    private final TreeSet<Scheduled> timers =
            new TreeSet<>(Comparator.comparingLong(Scheduled::dueMs).thenComparingLong(Scheduled::order));
    private volatile long monotonicMs;
    private volatile long wallAtStartMs = 1_800_000_000_000L;
    private long scheduled;

    @Override
    public long wallMs() {
        return wallAtStartMs + monotonicMs;
    }

    @Override
    public long monotonicMs() {
        return monotonicMs;
    }

    @Override
    public synchronized Timer schedule(long delayMs, Runnable task) {
        Scheduled timer = new Scheduled(monotonicMs + Math.max(0, delayMs), scheduled++, task);
        timers.add(timer);
        return () -> cancel(timer);
    }

    /** Lets time pass on both clocks, running each timer at its moment. */
    public void advance(long ms) {
        long targetMs = monotonicMs + ms;
        for (Scheduled due = takeDue(targetMs); due != null; due = takeDue(targetMs)) {
            due.task().run();
        }
        monotonicMs = targetMs;
    }

    /** Sets the wall clock forward or back, as an operator might. No timer notices. */
    public synchronized void jumpWall(long ms) {
        wallAtStartMs += ms;
    }

    /** Forgets all timers, as the end of a process does. */
    public synchronized void dropTimers() {
        timers.clear();
    }

    private synchronized void cancel(Scheduled timer) {
        timers.remove(timer);
    }

    private synchronized Scheduled takeDue(long targetMs) {
        if (timers.isEmpty() || timers.first().dueMs() > targetMs) {
            return null;
        }
        monotonicMs = Math.max(monotonicMs, timers.first().dueMs());
        return timers.pollFirst();
    }
}
