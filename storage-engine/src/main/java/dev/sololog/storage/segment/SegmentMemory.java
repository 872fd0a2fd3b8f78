package dev.sololog.storage.segment;

import static java.util.Objects.requireNonNull;

import dev.sololog.storage.disk.HandleCache;
import dev.sololog.storage.memory.Account;
import dev.sololog.storage.memory.Allotment;
import dev.sololog.storage.memory.MemoryBudget;
import dev.sololog.storage.memory.Share;
import dev.sololog.storage.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The caches and quotas that the segments of all logs share, which together make up {@link Share#SEGMENTS}. An active
 * segment is charged to its partition instead, except for its buffered index entries. Any thread may use it.
 */
public final class SegmentMemory {
    /** The heap taken by a {@link Segment} with its loaded index, its recent extents and its list or cache entry. */
    static final int SEGMENT_BYTES = 880;

    private static final int SEALED_PERCENT = 55;
    private static final int UNSEALED_PERCENT = 10;
    private static final int INDEX_BUFFERS_PERCENT = 6;
    private static final int EXPIRED_PERCENT = 2;
    private static final int HANDLES_PERCENT = 20;
    private static final int CACHE_PERCENT = 7;

    /** A part of the share. It only counts: its users keep to the limit. */
    public static final class Quota {
        private final Account account;
        private final long limitBytes;
        private final AtomicLong usedBytes = new AtomicLong();

        private Quota(Account account, int percent) {
            this.account = account;
            this.limitBytes = account.limitBytes() / 100 * percent;
        }

        /** A negative number releases bytes. */
        public void add(long bytes) {
            usedBytes.addAndGet(bytes);
            account.add(bytes);
        }

        public boolean isFull() {
            return usedBytes.get() >= limitBytes;
        }
    }

    private final MemoryBudget budget;
    private final Account account;
    private final Quota sealed;
    private final Quota unsealed;
    private final Quota indexBuffers;
    private final Quota expired;
    private final HandleCache handles;
    private final SegmentCache cache;
    private final Recency recency;
    private final RecentWrites recentWrites = new RecentWrites();
    private final AtomicReference<CompletableFuture<@Nullable Void>> checkpointEnd =
            new AtomicReference<>(new CompletableFuture<>());

    public SegmentMemory(MemoryBudget budget, int maxOpenFiles, Clock clock) {
        this.budget = budget;
        this.account = budget.account(Share.SEGMENTS);
        this.sealed = new Quota(account, SEALED_PERCENT);
        this.unsealed = new Quota(account, UNSEALED_PERCENT);
        this.indexBuffers = new Quota(account, INDEX_BUFFERS_PERCENT);
        this.expired = new Quota(account, EXPIRED_PERCENT);
        this.handles = new HandleCache(maxOpenFiles, new Allotment(budget, Share.SEGMENTS, HANDLES_PERCENT));
        // A segment that is being read has two files open: the log and an index.
        this.cache = new SegmentCache(maxOpenFiles / 2, new Allotment(budget, Share.SEGMENTS, CACHE_PERCENT));
        this.recency = new Recency(clock);
    }

    /** How many closed segments wait for a checkpoint to seal them. Those of failed logs are left out. */
    long unsealedSegments() {
        return unsealed.usedBytes.get() / SEGMENT_BYTES;
    }

    /** Whether so many closed segments wait to be sealed that a checkpoint should begin. */
    public boolean isCheckpointDue() {
        return unsealedSegments() > unsealed.limitBytes / SEGMENT_BYTES / 4;
    }

    /**
     * Back-pressure: while the quota for unsealed segments is over half full, delays the acknowledgement until
     * {@link #resumeWriters}.
     */
    CompletableFuture<@Nullable Void> withBackPressure(CompletableFuture<@Nullable Void> acknowledgement) {
        CompletableFuture<@Nullable Void> resumed = requireNonNull(checkpointEnd.get());
        return unsealed.usedBytes.get() > unsealed.limitBytes / 2
                ? acknowledgement.thenCompose(acknowledged -> resumed)
                : acknowledgement;
    }

    /**
     * Releases the delayed acknowledgements. Call it after each test of {@link #isCheckpointDue} and any checkpoint
     * that follows, even if that failed.
     */
    public void resumeWriters() {
        requireNonNull(checkpointEnd.getAndSet(new CompletableFuture<>())).complete(null);
    }

    /**
     * Whether there is heap for another closed segment. Warns if the quota for sealed segments is full, since no
     * checkpoint will free that.
     */
    public boolean hasRoomToRoll() {
        if (sealed.isFull()) {
            account.refuse();
            return false;
        }
        return !unsealed.isFull();
    }

    /** Shrinks the caches if their loans are recalled, which they otherwise notice only when they grow. */
    public void trimCaches() {
        cache.trim();
        handles.trim();
    }

    /** The quota for remembering {@code .deleted} files until {@code file.delete.delay.ms} has passed. */
    public Quota expired() {
        return expired;
    }

    Quota sealed() {
        return sealed;
    }

    Quota unsealed() {
        return unsealed;
    }

    Quota indexBuffers() {
        return indexBuffers;
    }

    MemoryBudget budget() {
        return budget;
    }

    HandleCache handles() {
        return handles;
    }

    SegmentCache cache() {
        return cache;
    }

    Recency recency() {
        return recency;
    }

    RecentWrites recentWrites() {
        return recentWrites;
    }
}
