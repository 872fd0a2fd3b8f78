package dev.sololog.metadata;

import static dev.sololog.config.TopicSettings.MESSAGE_TIMESTAMP_TYPE;
import static dev.sololog.config.TopicSettings.RETENTION_ERASE_MS;
import static dev.sololog.config.TopicSettings.RETENTION_EXACT;
import static dev.sololog.metadata.BadSettings.refusal;

import dev.sololog.config.TopicConfig;
import dev.sololog.config.TopicSettings;
import dev.sololog.storage.log.LogConfig;
import java.util.Map;

/** What it means for a topic's settings to say {@code retention.exact=true}. */
final class ExactRetention {
    /** Timestamps must rise with offsets, so that the log's start can follow the clock. */
    static final Map<String, String> IMPLIED = Map.of(MESSAGE_TIMESTAMP_TYPE.name(), "LogAppendTime");

    private static final long MIN_DEFAULT_ERASE_MS = 30_000;
    private static final long UNLIMITED_ERASE_MS = 3_600_000;

    private ExactRetention() {}

    static boolean isOn(Map<String, String> overrides) {
        return Boolean.parseBoolean(overrides.get(RETENTION_EXACT.name()));
    }

    static void check(Map<String, String> overrides) {
        if (!isOn(overrides)
                && !overrides.getOrDefault(RETENTION_ERASE_MS.name(), "-1").equals("-1")) {
            throw refusal(RETENTION_ERASE_MS + " needs " + RETENTION_EXACT + "=true.");
        }
        if (isOn(overrides) && !WaitingRooms.targetIn(overrides).isEmpty()) {
            throw refusal(
                    "A waiting room cannot have " + RETENTION_EXACT + ", which would drop records that still wait.");
        }
    }

    /** How long hidden bytes may stay in the files. */
    static long eraseMs(TopicConfig config) {
        if (!config.get(RETENTION_EXACT)) {
            return LogConfig.Cleanup.NOT_EXACT;
        }
        if (config.get(RETENTION_ERASE_MS) >= 0) {
            return config.get(RETENTION_ERASE_MS);
        }
        long retentionMs = config.get(TopicSettings.RETENTION_MS);
        return retentionMs < 0 || !config.get(TopicSettings.CLEANUP_POLICY).contains("delete")
                ? UNLIMITED_ERASE_MS
                : Math.max(MIN_DEFAULT_ERASE_MS, retentionMs / 20);
    }
}
