package dev.sololog.group.assign;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One partition, of one incarnation of a topic. */
public record Partition(UUID topicId, int index) implements Comparable<Partition> {
    @Override
    public int compareTo(Partition other) {
        int byTopic = topicId.compareTo(other.topicId);
        return byTopic != 0 ? byTopic : Integer.compare(index, other.index);
    }

    /** The indexes of each topic, in the order given. */
    public static Map<UUID, List<Integer>> byTopic(Collection<Partition> partitions) {
        Map<UUID, List<Integer>> topics = new LinkedHashMap<>();
        for (Partition partition : partitions) {
            topics.computeIfAbsent(partition.topicId, id -> new ArrayList<>()).add(partition.index);
        }
        return topics;
    }
}
