package dev.sololog.storage.cleaner;

import dev.sololog.storage.log.StoreConfig;

/**
 * A bound on all files in the data folder together.
 *
 * @param deleteOldest whether room is made, rather than producers refused
 */
public record DiskBudget(long maxBytes, boolean deleteOldest) {
    public static final DiskBudget NONE = new DiskBudget(Long.MAX_VALUE, false);

    public boolean isSet() {
        return maxBytes != Long.MAX_VALUE;
    }

    long percent(int share) {
        return maxBytes / 100 * share;
    }

    /** Compaction copies a segment, and deletion takes a whole one, so each must be a small part. */
    public int fit(int segmentBytes) {
        return (int) Math.min(segmentBytes, maxBytes / 32);
    }

    /** The journal and the reserve count too. */
    public StoreConfig.Sizes fit(StoreConfig.Sizes sizes) {
        return new StoreConfig.Sizes(
                sizes.largeAppendBytes(),
                Math.min(sizes.journalBytes(), maxBytes / 128),
                sizes.checkpointBytes(),
                sizes.maxUnsyncedBytes(),
                Math.min(sizes.reserveBytes(), maxBytes / 32));
    }
}
