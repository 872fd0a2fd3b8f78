package dev.sololog.group;

import dev.sololog.group.assign.Partition;
import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** The stored form of a set of partitions: for each topic its id and its indexes. */
final class PartitionSets {
    private PartitionSets() {}

    static NavigableSet<Partition> read(WireReader in) {
        NavigableSet<Partition> partitions = new TreeSet<>();
        for (int topics = in.readUnsignedVarint(); topics > 0; topics--) {
            UUID topicId = in.readUuid();
            for (int indexes = in.readUnsignedVarint(); indexes > 0; indexes--) {
                partitions.add(new Partition(topicId, in.readUnsignedVarint()));
            }
        }
        return partitions;
    }

    static void write(WireWriter out, Set<Partition> partitions) {
        Map<UUID, List<Integer>> topics = Partition.byTopic(partitions);
        out.writeUnsignedVarint(topics.size());
        topics.forEach((topicId, indexes) -> {
            out.writeUuid(topicId);
            out.writeUnsignedVarint(indexes.size());
            indexes.forEach(out::writeUnsignedVarint);
        });
    }
}
