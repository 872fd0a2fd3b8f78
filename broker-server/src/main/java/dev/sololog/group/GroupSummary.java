package dev.sololog.group;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A group at a glance, with its committed offsets.
 *
 * @param type "classic" or "consumer"
 */
public record GroupSummary(String id, String type, String state, int members, List<Offset> offsets) {
    /** The next offset that the group will read from a partition. */
    public record Offset(UUID topicId, int partition, long offset) {}

    static GroupSummary of(Group group) {
        List<Offset> offsets = new ArrayList<>();
        group.offsets.forEach(
                (key, stored) -> offsets.add(new Offset(stored.topicId(), key.partition(), stored.offset())));
        return new GroupSummary(
                group.id,
                group.membership().type(),
                group.membership().stateName(),
                group.membership().members.size(),
                offsets);
    }
}
