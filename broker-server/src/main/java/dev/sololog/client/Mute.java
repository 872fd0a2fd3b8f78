package dev.sololog.client;

import dev.sololog.storage.time.Clock;
import org.jspecify.annotations.Nullable;

/** The pause that a quota imposes on one connection. Owned by the connection's event loop. */
final class Mute {
    private final Clock clock;
    private final Runnable onEnd;

    /** Set while the pause lasts. */
    private Clock.@Nullable Timer timer;

    private long untilMs;
    private volatile long totalMs;
    private volatile @Nullable Quota cause;

    /** {@code onEnd} is run on any thread. */
    Mute(Clock clock, Runnable onEnd) {
        this.clock = clock;
        this.onEnd = onEnd;
    }

    boolean isOn() {
        if (timer != null && timeLeftMs() <= 0) {
            timer = null;
        }
        return timer != null;
    }

    long timeLeftMs() {
        return untilMs - clock.monotonicMs();
    }

    /** Makes it last at least this much longer. */
    void extendTo(long waitMs, Quota quota) {
        if (waitMs > (isOn() ? timeLeftMs() : 0)) {
            lift();
            untilMs = clock.monotonicMs() + waitMs;
            cause = quota;
            count(waitMs);
            timer = clock.schedule(waitMs, onEnd);
        }
    }

    void lift() {
        if (timer != null) {
            count(-Math.max(0, timeLeftMs()));
            timer.cancel();
            timer = null;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the event loop writes it.
    private void count(long ms) {
        totalMs += ms;
    }

    /** How long the connection has been muted, in all. Any thread may ask. */
    long totalMs() {
        return totalMs;
    }

    /** The quota that last muted it. Any thread may ask. */
    @Nullable
    Quota cause() {
        return cause;
    }
}
