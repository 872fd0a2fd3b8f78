package dev.sololog.network;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes that all connections hold in requests and replies. Past the bound a connection reads on only while
 * it holds little, so small requests are never starved; and one connection at a time may overdraw to finish its frame,
 * so half-received frames cannot deadlock. The waiting list is guarded by this monitor.
 */
final class MemoryBudget {
    static final int ALWAYS_ALLOWED_BYTES = 16 * 1024;

    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final Set<Account> waiting = new LinkedHashSet<>();
    private volatile @Nullable Account overdrawn;

    MemoryBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    private boolean isExhausted() {
        return usedBytes.get() >= limitBytes;
    }

    /** Returns false after putting the account on the waiting list. */
    private synchronized boolean overdraw(Account account) {
        if (overdrawn == null) {
            overdrawn = account;
        }
        if (account.equals(overdrawn) || !isExhausted()) {
            return true;
        }
        waiting.add(account);
        return false;
    }

    private void wakeWaiting() {
        List<Account> woken;
        synchronized (this) {
            woken = List.copyOf(waiting);
            waiting.clear();
        }
        woken.forEach(account -> account.onRoom.run());
    }

    /** One connection's share. Owned by its event loop. */
    final class Account {
        private final Runnable onRoom;
        private long heldBytes;

        Account(Runnable onRoom) {
            this.onRoom = onRoom;
        }

        void hold(long bytes) {
            long change = bytes - heldBytes;
            heldBytes = bytes;
            if (change != 0) {
                long used = usedBytes.addAndGet(change);
                if (used < limitBytes && used - change >= limitBytes) {
                    wakeWaiting();
                }
            }
        }

        /**
         * If not, the account's callback runs when it is worth asking again. A busy connection may not overdraw, and
         * asks again when its requests are answered.
         */
        boolean mayRead(boolean busy) {
            return heldBytes < ALWAYS_ALLOWED_BYTES || !isExhausted() || (!busy && overdraw(this));
        }

        /** Whether memory is short and this account holds a part of it worth having back. */
        boolean isBurden() {
            return heldBytes >= ALWAYS_ALLOWED_BYTES && isExhausted();
        }

        boolean mayReadMuch() {
            return !isExhausted() || equals(overdrawn);
        }

        /** Lets another connection overdraw, now that the frame's bytes are free. */
        void frameEnded() {
            if (equals(overdrawn)) {
                overdrawn = null;
                wakeWaiting();
            }
        }
    }
}
