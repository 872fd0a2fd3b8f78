package dev.sololog.storage.producer;

import java.util.concurrent.atomic.AtomicInteger;

/** Bounds the producer states of all logs together. Shared without a lock. */
public final class ProducerBudget {
    private final int limit;
    private final AtomicInteger used = new AtomicInteger();

    public ProducerBudget(int limit) {
        this.limit = limit;
    }

    void add(int states) {
        used.addAndGet(states);
    }

    boolean isExceeded() {
        return used.get() > limit;
    }
}
