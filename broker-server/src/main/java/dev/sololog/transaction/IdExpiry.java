package dev.sololog.transaction;

import dev.sololog.protocol.ApiException;
import dev.sololog.storage.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Forgets the transactional ids that have been idle for too long, a few in each turn. */
final class IdExpiry {
    private static final Logger LOG = LoggerFactory.getLogger(IdExpiry.class);
    private static final long MAX_PAUSE_MS = 60_000;

    private final Turns turns;
    private final TransactionStore store;
    private final Clock clock;
    private final long pauseMs;

    IdExpiry(Turns turns, TransactionStore store, TransactionSettings settings, Clock clock) {
        this.turns = turns;
        this.store = store;
        this.clock = clock;
        this.pauseMs = Math.min(settings.idExpirationMs(), MAX_PAUSE_MS);
    }

    void start() {
        sweepAfter(pauseMs);
    }

    private void sweepAfter(long delayMs) {
        clock.schedule(delayMs, () -> turns.run(this::sweep));
    }

    private void sweep() {
        try {
            sweepAfter(store.expireSome() ? 0 : pauseMs);
        } catch (ApiException e) {
            LOG.warn("Could not remove expired transactional ids yet: {}", e.getMessage());
            sweepAfter(pauseMs);
        }
    }
}
