package dev.sololog.group;

import dev.sololog.protocol.Uuids;
import java.util.UUID;

/** A topic as a request gives it: by name or, where the name is empty, by id. */
public record TopicRef(String name, UUID id) {
    public static TopicRef named(String name) {
        return new TopicRef(name, Uuids.ZERO);
    }

    boolean isById() {
        return name.isEmpty() && !id.equals(Uuids.ZERO);
    }
}
