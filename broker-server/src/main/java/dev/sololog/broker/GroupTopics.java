package dev.sololog.broker;

import dev.sololog.group.TopicCatalog;
import dev.sololog.metadata.Topics;
import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Shows the group coordinator the broker's topics. */
record GroupTopics(Topics topics) implements TopicCatalog {
    @Override
    public TopicCatalog.@Nullable Topic byName(String name) {
        dev.sololog.metadata.Topic topic = topics.find(name);
        return topic == null ? null : describe(topic);
    }

    @Override
    public TopicCatalog.@Nullable Topic byId(UUID id) {
        dev.sololog.metadata.Topic topic = topics.find(id);
        return topic == null ? null : describe(topic);
    }

    @Override
    public Collection<TopicCatalog.Topic> all() {
        return topics.all().stream().map(GroupTopics::describe).toList();
    }

    private static TopicCatalog.Topic describe(dev.sololog.metadata.Topic topic) {
        return new TopicCatalog.Topic(topic.name(), topic.id(), topic.logs().size());
    }
}
