package dev.sololog.group.assign;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.UUID;

/** The ways to share partitions, by the names that clients give in {@code group.remote.assignor}. */
public enum Assignor {
    /** Evens out the number of partitions and moves as few as it can. */
    UNIFORM,
    /** Cuts each topic into runs, so that topics of one size are read side by side. */
    RANGE;

    /** Gives each partition to exactly one subscriber of its topic. Every member has an entry in the result. */
    public Map<String, NavigableSet<Partition>> assign(List<Subscriber> members, Map<UUID, Integer> partitionCounts) {
        List<Subscriber> ranked = new ArrayList<>(members);
        ranked.sort(Comparator.comparing(Subscriber::rank).thenComparing(Subscriber::id));
        return switch (this) {
            case UNIFORM -> new UniformAssignment(ranked, partitionCounts).compute();
            case RANGE -> inRanges(ranked, partitionCounts);
        };
    }

    private static Map<String, NavigableSet<Partition>> inRanges(List<Subscriber> members, Map<UUID, Integer> counts) {
        Map<String, NavigableSet<Partition>> result = new HashMap<>();
        Map<UUID, List<NavigableSet<Partition>>> sharesByTopic = new HashMap<>();
        for (Subscriber member : members) {
            NavigableSet<Partition> share = new TreeSet<>();
            result.put(member.id(), share);
            for (UUID topic : member.topics()) {
                sharesByTopic.computeIfAbsent(topic, id -> new ArrayList<>()).add(share);
            }
        }
        sharesByTopic.forEach((topic, shares) -> {
            int count = counts.getOrDefault(topic, 0);
            int next = 0;
            for (int i = 0; next < count; i++) {
                int end = next + count / shares.size() + (i < count % shares.size() ? 1 : 0);
                while (next < end) {
                    shares.get(i).add(new Partition(topic, next++));
                }
            }
        });
        return result;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
