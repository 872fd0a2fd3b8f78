package dev.sololog.storage.cleaner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.FakeClock;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    @Test
    void holdsToTheRateAndGivesARestLittleCredit() throws IOException {
        FakeClock time = new FakeClock();
        Clock passingAtOnce = new Clock() {
            @Override
            public long wallMs() {
                return time.wallMs();
            }

            @Override
            public long monotonicMs() {
                return time.monotonicMs();
            }

            @Override
            public Timer schedule(long delayMs, Runnable task) {
                Timer timer = time.schedule(delayMs, task);
                time.advance(delayMs);
                return timer;
            }
        };
        Throttle throttle = new Throttle(100_000, passingAtOnce);
        time.advance(60_000);
        for (int i = 0; i < 10_000; i++) {
            throttle.spend(30);
        }
        assertThat(time.monotonicMs() - 60_000).isBetween(2890L, 3000L);
    }

    @Test
    void shutdownEndsAWait() {
        Throttle throttle = new Throttle(1, new FakeClock());
        AtomicReference<Throwable> outcome = new AtomicReference<>();
        Thread spender = new Thread(() -> outcome.set(catchThrowable(() -> throttle.spend(1000))));
        spender.start();
        await().until(() -> spender.getState() == Thread.State.WAITING);
        throttle.abort();
        await().until(() -> outcome.get() instanceof Throttle.AbortedException);
    }
}
