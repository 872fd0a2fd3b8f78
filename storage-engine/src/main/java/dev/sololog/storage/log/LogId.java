package dev.sololog.storage.log;

import java.util.UUID;

/** Names a log for good: a topic that is created again has a new id. */
public record LogId(UUID topicId, int partition) {}
