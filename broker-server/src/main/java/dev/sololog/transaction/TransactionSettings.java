package dev.sololog.transaction;

import dev.sololog.config.BrokerConfig;
import dev.sololog.config.BrokerSettings;

/**
 * What the operator chose.
 *
 * @param maxHeapBytes roughly how much all transactional ids may take
 */
public record TransactionSettings(int maxTimeoutMs, int idExpirationMs, int maxIds, long maxHeapBytes) {
    public static TransactionSettings of(BrokerConfig config) {
        return new TransactionSettings(
                config.get(BrokerSettings.TRANSACTION_MAX_TIMEOUT_MS),
                config.get(BrokerSettings.TRANSACTIONAL_ID_EXPIRATION_MS),
                config.get(BrokerSettings.MAX_TRANSACTIONAL_IDS),
                Runtime.getRuntime().maxMemory() / 8);
    }
}
