package dev.sololog.group;

import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The broker's topics as they are now. It is asked under the coordinator's lock, so it must take none of its own. */
public interface TopicCatalog {
    record Topic(String name, UUID id, int partitions) {}

    @Nullable
    Topic byName(String name);

    @Nullable
    Topic byId(UUID id);

    Collection<Topic> all();
}
