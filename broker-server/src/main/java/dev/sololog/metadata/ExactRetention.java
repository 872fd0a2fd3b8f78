package dev.sololog.metadata;

import static dev.sololog.config.TopicSettings.MESSAGE_TIMESTAMP_TYPE;
import static dev.sololog.config.TopicSettings.RETENTION_ERASE_MS;
import static dev.sololog.config.TopicSettings.RETENTION_EXACT;

import dev.sololog.config.TopicConfig;
import dev.sololog.config.TopicSettings;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.storage.log.LogConfig;
import java.util.HashMap;
import java.util.Map;

/** What it means for a topic's settings to say {@code retention.exact=true}. */
final class ExactRetention {
    private static final String APPEND_TIME = "LogAppendTime";
    private static final long MIN_DEFAULT_ERASE_MS = 30_000;
    private static final long UNLIMITED_ERASE_MS = 3_600_000;

    private ExactRetention() {}

    static boolean isOn(Map<String, String> overrides) {
        return Boolean.parseBoolean(overrides.get(RETENTION_EXACT.name()));
    }

    /** Timestamps must rise with offsets, so that the log's start can follow the clock. */
    static Map<String, String> withImplied(Map<String, String> overrides) {
        if (!isOn(overrides)) {
            return overrides;
        }
        Map<String, String> all = new HashMap<>(overrides);
        all.put(MESSAGE_TIMESTAMP_TYPE.name(), APPEND_TIME);
        return all;
    }

    static void check(Map<String, String> overrides) {
        String fault = null;
        if (!isOn(overrides)) {
            if (!overrides.getOrDefault(RETENTION_ERASE_MS.name(), "-1").equals("-1")) {
                fault = RETENTION_ERASE_MS + " needs " + RETENTION_EXACT + "=true.";
            }
        } else if (!WaitingRooms.targetIn(overrides).isEmpty()) {
            fault = "A waiting room cannot have " + RETENTION_EXACT + ", which would drop records that still wait.";
        } else if (!overrides
                .getOrDefault(MESSAGE_TIMESTAMP_TYPE.name(), APPEND_TIME)
                .equals(APPEND_TIME)) {
            fault = RETENTION_EXACT + " implies " + MESSAGE_TIMESTAMP_TYPE + "=" + APPEND_TIME + ".";
        }
        if (fault != null) {
            throw new ApiException(ErrorCode.INVALID_CONFIG, fault);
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
