package dev.sololog.group;

import dev.sololog.protocol.Uuids;
import java.util.Comparator;
import java.util.UUID;

/** A topic as a request gives it: by name or, where the name is empty, by id. */
public record TopicRef(String name, UUID id) implements Comparable<TopicRef> {
    private static final Comparator<TopicRef> ORDER =
            Comparator.comparing(TopicRef::name).thenComparing(TopicRef::id);

    public static TopicRef named(String name) {
        return new TopicRef(name, Uuids.ZERO);
    }

    public static TopicRef withId(UUID id) {
        return new TopicRef("", id);
    }

    boolean isById() {
        return name.isEmpty() && !id.equals(Uuids.ZERO);
    }

    /** Keeps a hash map quick when a request's names share a hash code. */
    @Override
    public int compareTo(TopicRef other) {
        return ORDER.compare(this, other);
    }
}
