package dev.sololog.storage.log;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Names a log for good: a topic that is created again has a new id. */
public record LogId(UUID topicId, int partition) {
    // A record's own equals and hashCode are linked on first use, which would take a twentieth of the start-up time.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LogId id && partition == id.partition && topicId.equals(id.topicId);
    }

    @Override
    public int hashCode() {
        return 31 * topicId.hashCode() + partition;
    }
}
