package dev.sololog.group;

import dev.sololog.group.assign.Partition;
import dev.sololog.protocol.WireReader;
import dev.sololog.state.StateRecord;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How far a member has come towards its target. It gives partitions up first; only then does it move to the target's
 * epoch and take new ones, each once its last owner has let go. So a partition never has two owners.
 *
 * @param previousEpoch the oldest epoch it may still send, if replies were lost
 * @param owned its partitions, each with the epoch at which it got them
 * @param revoking those of them that it has been told to give up
 */
record Progress(int epoch, int previousEpoch, Map<Partition, Integer> owned, Set<Partition> revoking) {
    static final int AWAY_EPOCH = -2;
    static final Progress NEW = new Progress(0, 0, Map.of(), Set.of());
    /** A static member that has stopped for a while. Its target is kept for it. */
    static final Progress AWAY = new Progress(AWAY_EPOCH, AWAY_EPOCH, Map.of(), Set.of());

    /** What the member may read. */
    NavigableSet<Partition> assigned() {
        NavigableSet<Partition> assigned = new TreeSet<>(owned.keySet());
        revoking.forEach(assigned::remove);
        return assigned;
    }

    boolean hasReached(int targetEpoch, Set<Partition> target) {
        return epoch == targetEpoch && owned.size() == target.size();
    }

    /** An older epoch will do if it is explained by a lost reply, and the member claims nothing that is not its own. */
    boolean accepts(int sentEpoch, @Nullable Set<Partition> held) {
        return sentEpoch == epoch
                || (sentEpoch >= previousEpoch
                        && sentEpoch < epoch
                        && held != null
                        && owned.keySet().containsAll(held));
    }

    /** The next step. {@code held} is what the member says that it has, if it said. */
    Progress toward(
            int targetEpoch,
            Set<Partition> target,
            int sentEpoch,
            @Nullable Set<Partition> held,
            Predicate<Partition> isFree) {
        if (hasReached(targetEpoch, target) || mayHoldAny(held, revoking)) {
            return this;
        }
        Map<Partition, Integer> next = new HashMap<>(owned);
        revoking.forEach(next::remove);
        Set<Partition> unwanted = new HashSet<>(next.keySet());
        unwanted.removeIf(target::contains);
        if (mayHoldAny(held, unwanted)) {
            return new Progress(epoch, previousEpoch, next, unwanted);
        }
        unwanted.forEach(next::remove);
        for (Partition partition : target) {
            if (revoking.contains(partition) || isFree.test(partition)) {
                next.put(partition, targetEpoch);
            }
        }
        return new Progress(targetEpoch, targetEpoch == epoch ? previousEpoch : sentEpoch, next, Set.of());
    }

    private static boolean mayHoldAny(@Nullable Set<Partition> held, Set<Partition> partitions) {
        return !partitions.isEmpty() && (held == null || !Collections.disjoint(held, partitions));
    }

    /** A commit may cross a new epoch on the wire. It is good if the member has had the partitions all along. */
    boolean mayCommit(int sentEpoch, List<Partition> partitions) {
        return sentEpoch > 0
                && (sentEpoch == epoch
                        || (sentEpoch < epoch
                                && partitions.stream()
                                        .allMatch(each -> owned.getOrDefault(each, Integer.MAX_VALUE) <= sentEpoch)));
    }

    static Progress read(WireReader in) {
        int epoch = in.readInt();
        int previousEpoch = in.readInt();
        Map<Partition, Integer> owned = new HashMap<>();
        for (Partition partition : PartitionSets.read(in)) {
            owned.put(partition, in.readInt());
        }
        return new Progress(epoch, previousEpoch, owned, PartitionSets.read(in));
    }

    StateRecord toRecord(Group group, String memberId) {
        return RecordType.PROGRESS.ofMember(group, memberId, out -> {
            out.writeInt(epoch);
            out.writeInt(previousEpoch);
            NavigableMap<Partition, Integer> inOrder = new TreeMap<>(owned);
            PartitionSets.write(out, inOrder.keySet());
            inOrder.values().forEach(out::writeInt);
            PartitionSets.write(out, revoking);
        });
    }
}
