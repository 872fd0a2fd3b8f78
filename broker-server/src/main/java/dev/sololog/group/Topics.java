package dev.sololog.group;

import dev.sololog.group.TopicCatalog.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The catalog, with a count of its changes so that groups can tell when to look again. */
final class Topics {
    /** All topics at one version. */
    record Snapshot(long version, Map<UUID, Topic> byId) {
        static final Snapshot NONE = new Snapshot(-1, Map.of());
    }

    private final TopicCatalog catalog;
    private long version;
    private Snapshot snapshot = Snapshot.NONE;

    Topics(TopicCatalog catalog) {
        this.catalog = catalog;
    }

    void changed() {
        version++;
    }

    long version() {
        return version;
    }

    @Nullable
    Topic byName(String name) {
        return catalog.byName(name);
    }

    @Nullable
    Topic byId(UUID id) {
        return catalog.byId(id);
    }

    @Nullable
    Topic find(TopicRef topic) {
        return topic.isById() ? byId(topic.id()) : byName(topic.name());
    }

    Snapshot snapshot() {
        if (snapshot.version() != version) {
            Map<UUID, Topic> byId = new HashMap<>();
            catalog.all().forEach(topic -> byId.put(topic.id(), topic));
            snapshot = new Snapshot(version, byId);
        }
        return snapshot;
    }
}
