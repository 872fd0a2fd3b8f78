package dev.sololog.config;

import java.util.Map;

/**
 * A topic that must exist once the broker is ready.
 *
 * @param partitions -1 if no count is given
 */
public record DeclaredTopic(String name, int partitions, Map<String, String> settings) {}
