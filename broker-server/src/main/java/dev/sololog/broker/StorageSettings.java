package dev.sololog.broker;

import dev.sololog.config.BrokerConfig;
import dev.sololog.config.BrokerSettings;
import dev.sololog.storage.cleaner.CleanerConfig;
import dev.sololog.storage.cleaner.DiskBudget;
import dev.sololog.storage.log.StoreConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns the broker's settings into the storage engine's. */
final class StorageSettings {
    private static final int MAX_OPEN_FILES = 16_384;
    private static final int OPEN_FILES_IF_UNKNOWN = 1024;

    private StorageSettings() {}

    static StoreConfig store(BrokerConfig config, StoreConfig.Sizes sizes) {
        return new StoreConfig(
                maxOpenFiles(),
                config.get(BrokerSettings.MAX_PRODUCERS),
                config.get(BrokerSettings.PRODUCER_ID_EXPIRATION_MS),
                config.get(BrokerSettings.LOG_FLUSH_SCHEDULER_INTERVAL_MS),
                config.get(BrokerSettings.LOG_FLUSH_OFFSET_CHECKPOINT_INTERVAL_MS),
                budget(config).fit(sizes));
    }

    static DiskBudget budget(BrokerConfig config) {
        return new DiskBudget(
                config.get(BrokerSettings.LOG_DIRS_MAX_BYTES),
                config.get(BrokerSettings.LOG_DIRS_FULL_POLICY).equals("delete-oldest"));
    }

    static CleanerConfig cleaner(BrokerConfig config) {
        return new CleanerConfig(
                config.get(BrokerSettings.LOG_RETENTION_CHECK_INTERVAL_MS),
                config.get(BrokerSettings.LOG_CLEANER_ENABLE),
                config.get(BrokerSettings.LOG_CLEANER_BACKOFF_MS),
                // Kafka's default is half of our heap, and files that spell it out must still work.
                Math.min(
                        config.get(BrokerSettings.LOG_CLEANER_DEDUPE_BUFFER_SIZE),
                        Runtime.getRuntime().maxMemory() / 3),
                config.get(BrokerSettings.LOG_CLEANER_IO_MAX_BYTES_PER_SECOND));
    }

    /** A third of what the process may open, leaving the rest to connections. The JDK's own way to ask is slow to load. */
    private static int maxOpenFiles() {
        String label = "Max open files";
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/limits"))) {
                if (line.startsWith(label)) {
                    String limits = line.substring(label.length()).strip();
                    return (int) Math.min(MAX_OPEN_FILES, Long.parseLong(limits.substring(0, limits.indexOf(' '))) / 3);
                }
            }
            return OPEN_FILES_IF_UNKNOWN;
        } catch (IOException | NumberFormatException notLinux) {
            return OPEN_FILES_IF_UNKNOWN;
        }
    }
}
