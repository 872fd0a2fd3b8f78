package dev.sololog.metadata;

import java.util.List;
import java.util.Map;

/**
 * A topic that a caller asks for. A count of -1 means the broker's default.
 *
 * @param assignment the brokers of each partition, in order, if the caller chose them instead of giving counts
 */
public record NewTopic(
        String name, int partitions, int replicas, List<List<Integer>> assignment, Map<String, String> settings) {
    static NewTopic withDefaults(String name) {
        return new NewTopic(name, -1, -1, List.of(), Map.of());
    }
}
