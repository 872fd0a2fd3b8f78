package dev.sololog.group;

import dev.sololog.group.assign.Partition;
import dev.sololog.protocol.WireReader;
import dev.sololog.state.StateRecord;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A member of a consumer group. Its three parts change at different times, so each is a record of its own. */
record ConsumerMember(String id, Subscription subscription, Set<Partition> target, Progress progress) {
    private static final List<RecordType> PARTS =
            List.of(RecordType.SUBSCRIPTION, RecordType.TARGET, RecordType.PROGRESS);

    static ConsumerMember blank(String id) {
        return new ConsumerMember(id, Subscription.NONE, Set.of(), Progress.NEW);
    }

    ConsumerMember with(RecordType part, WireReader value) {
        return new ConsumerMember(
                id,
                part == RecordType.SUBSCRIPTION ? Subscription.read(value) : subscription,
                part == RecordType.TARGET ? PartitionSets.read(value) : target,
                part == RecordType.PROGRESS ? Progress.read(value) : progress);
    }

    @Nullable
    String instanceId() {
        return subscription.instanceId();
    }

    /** A rough figure for the heap it takes. */
    long bytes() {
        return subscription.bytes() + 96L * (target.size() + progress.owned().size());
    }

    static StateRecord targetRecord(Group group, String id, Set<Partition> target) {
        return RecordType.TARGET.ofMember(group, id, out -> PartitionSets.write(out, target));
    }

    static List<StateRecord> removal(Group group, String id) {
        return PARTS.stream().map(part -> part.ofMember(group, id, null)).toList();
    }
}
