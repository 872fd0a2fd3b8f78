package dev.sololog.group;

import dev.sololog.group.TopicCatalog.Topic;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Authorizer;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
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
    private final Authorizer authorizer;
    private long version;
    private Snapshot snapshot = Snapshot.NONE;

    Topics(TopicCatalog catalog, Authorizer authorizer) {
        this.catalog = catalog;
        this.authorizer = authorizer;
    }

    Authorizer authorizer() {
        return authorizer;
    }

    boolean isVisible(Caller caller, String name) {
        return authorizer.allows(caller, Operation.DESCRIBE, ResourceType.TOPIC, name);
    }

    /** The code of a refusal, or {@code NONE} if the caller may do that to the topic that it asked for. */
    ErrorCode check(Caller caller, Operation operation, TopicRef asked, @Nullable Topic found) {
        try {
            authorizer.requireOnTopicById(
                    caller, operation, found != null ? found.name() : asked.isById() ? null : asked.name());
            return ErrorCode.NONE;
        } catch (ApiException refusal) {
            return refusal.error();
        }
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
