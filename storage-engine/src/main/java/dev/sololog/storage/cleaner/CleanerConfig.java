package dev.sololog.storage.cleaner;

/**
 * The pace and the bounds of cleaning.
 *
 * @param compactionBackoffMs how long compaction rests when no log needs it
 */
public record CleanerConfig(
        long retentionCheckMs,
        boolean compactionEnabled,
        long compactionBackoffMs,
        long dedupeBufferBytes,
        double maxBytesPerSecond) {}
