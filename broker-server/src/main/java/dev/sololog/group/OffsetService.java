package dev.sololog.group;

import dev.sololog.group.TopicCatalog.TopicMetadata;
import dev.sololog.group.offset.FetchedOffset;
import dev.sololog.group.offset.GroupOffsets;
import dev.sololog.group.offset.OffsetAndMetadata;
import dev.sololog.group.offset.OffsetCommit;
import dev.sololog.group.offset.OffsetKey;
import dev.sololog.group.offset.OffsetMemory;
import dev.sololog.group.offset.OffsetTable;
import dev.sololog.group.offset.TopicRef;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.state.StateRecord;
import dev.sololog.storage.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commits, reads and deletes offsets. */
final class OffsetService {
    private final GroupStore store;
    private final AuthorizedTopics topics;
    private final GroupLimits limits;
    private final CoordinatorSettings settings;
    private final Clock clock;

    /** The valid commits, and an error code for every commit. */
    private record Checked(Collection<OffsetAndMetadata> offsets, List<ErrorCode> errors) {
        Stream<StateRecord> records(Group group) {
            return offsets.stream().map(stored -> stored.toRecord(group.id));
        }
    }

    OffsetService(
            GroupStore store, AuthorizedTopics topics, GroupLimits limits, CoordinatorSettings settings, Clock clock) {
        this.store = store;
        this.topics = topics;
        this.limits = limits;
        this.settings = settings;
        this.clock = clock;
    }

    List<ErrorCode> commit(Caller caller, MemberRef member, List<OffsetCommit> commits, long retentionMs) {
        Group group = store.group(member.groupId());
        Checked checked = check(caller, group, member, commits, retentionMs, false);
        if (!checked.offsets().isEmpty()) {
            limits.checkOffsetGrowth(group, growth(checked.offsets(), group.offsets::get));
        }
        group.membership().committed(member.memberId());
        store.write(group, checked.records(group));
        return checked.errors();
    }

    List<ErrorCode> stage(Caller caller, MemberRef member, List<OffsetCommit> commits, long producerId, short epoch) {
        Group group = store.group(member.groupId());
        Checked checked = check(caller, group, member, commits, OffsetAndMetadata.DEFAULT_RETENTION, true);
        if (!checked.offsets().isEmpty()) {
            checkRoomToStage(group, checked.offsets(), producerId);
        }
        store.writeStaged(group, checked.records(group), producerId, epoch);
        return checked.errors();
    }

    private void checkRoomToStage(Group group, Collection<OffsetAndMetadata> offsets, long producerId) {
        OffsetTable staged = group.offsets.stagedBy(producerId);
        long moreBytes = staged == null
                ? OffsetMemory.TRANSACTION_BYTES + growth(offsets, key -> null)
                : growth(offsets, staged::get);
        if (growth(offsets, group.offsets::get) == 0) {
            limits.checkStagedMove(group, moreBytes, store.offsetMemory().stagedBytes());
        } else {
            limits.checkOffsetGrowth(group, moreBytes);
        }
    }

    /** The most that the offsets add to the heap, each in place of the one that {@code replaced} gives. */
    private long growth(
            Collection<OffsetAndMetadata> offsets, Function<OffsetKey, @Nullable OffsetAndMetadata> replaced) {
        long bytes = 0;
        TopicRef lastTopic = null;
        for (OffsetAndMetadata stored : offsets) {
            bytes += Math.max(0, stored.bytesOver(replaced.apply(stored.key())));
            if (!stored.topic().equals(lastTopic)) {
                lastTopic = stored.topic();
                bytes += store.offsetMemory().growthFor(lastTopic);
            }
        }
        return bytes;
    }

    private Checked check(
            Caller caller,
            Group group,
            MemberRef member,
            List<OffsetCommit> commits,
            long retentionMs,
            boolean transactional) {
        Identifiers.checkLength("group id", group.id, ErrorCode.INVALID_GROUP_ID);
        List<ErrorCode> errors = new ArrayList<>();
        // By partition, so that a request which repeats one writes it once.
        Map<TopicIdPartition, OffsetAndMetadata> offsets = new LinkedHashMap<>();
        long nowMs = clock.wallMs();
        for (OffsetCommit commit : commits) {
            TopicMetadata topic = topics.find(commit.topic());
            ErrorCode error = checkPartition(caller, commit.topic(), topic, commit.partition());
            if (error == ErrorCode.NONE && commit.metadata().length() > settings.maxOffsetMetadataLength()) {
                error = ErrorCode.OFFSET_METADATA_TOO_LARGE;
            }
            errors.add(error);
            if (topic != null && error == ErrorCode.NONE) {
                OffsetAndMetadata stored = new OffsetAndMetadata(
                        new TopicRef(topic.name(), topic.id()),
                        commit.partition(),
                        commit.offset(),
                        commit.leaderEpoch(),
                        commit.metadata(),
                        nowMs,
                        retentionMs,
                        OffsetAndMetadata.NOT_WRITTEN);
                offsets.put(new TopicIdPartition(topic.id(), commit.partition()), stored);
            }
        }
        if (errors.isEmpty() || Collections.frequency(errors, ErrorCode.TOPIC_AUTHORIZATION_FAILED) < errors.size()) {
            checkCommitter(group, member, List.copyOf(offsets.keySet()), transactional);
        }
        return new Checked(offsets.values(), errors);
    }

    private ErrorCode checkPartition(Caller caller, TopicRef asked, @Nullable TopicMetadata topic, int partition) {
        ErrorCode refusal = topics.check(caller, Operation.READ, asked, topic);
        if (refusal != ErrorCode.NONE) {
            return refusal;
        }
        if (topic == null && asked.isById()) {
            return ErrorCode.UNKNOWN_TOPIC_ID;
        }
        boolean exists = topic != null && partition >= 0 && partition < topic.partitions();
        return exists ? ErrorCode.NONE : ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
    }

    private static void checkCommitter(
            Group group, MemberRef member, List<TopicIdPartition> partitions, boolean transactional) {
        group.requireCommittable(ErrorCode.GROUP_ID_NOT_FOUND);
        Membership<?> membership = group.membership();
        // No member to check: a commit from outside an empty group, or from a transactional producer that sends only
        // the group id, as before KIP-447.
        if ((member.epoch() < 0 && membership.isEmpty()) || (transactional && member.isOutsider())) {
            return;
        }
        group.requireExists();
        membership.checkCommit(member, partitions, transactional);
    }

    Map<TopicRef, List<FetchedOffset>> fetch(
            Caller caller, MemberRef member, @Nullable Map<TopicRef, Set<Integer>> wanted, boolean requireStable) {
        Group group = store.group(member.groupId());
        if (!member.isOutsider()) {
            group.membership().checkFetch(member);
        }
        Map<TopicRef, List<FetchedOffset>> result = new LinkedHashMap<>();
        (wanted == null ? committedPartitions(caller, group) : wanted).forEach((asked, partitions) -> {
            TopicMetadata topic = topics.find(asked);
            ErrorCode refusal = topics.check(caller, Operation.DESCRIBE, asked, topic);
            ErrorCode error = refusal == ErrorCode.NONE && asked.isById() ? ErrorCode.UNKNOWN_TOPIC_ID : refusal;
            result.put(
                    asked,
                    partitions.stream()
                            .map(partition -> topic == null || refusal != ErrorCode.NONE
                                    ? FetchedOffset.none(partition, error)
                                    : fetch(group.offsets, topic, partition, requireStable))
                            .toList());
        });
        return result;
    }

    private Map<TopicRef, Set<Integer>> committedPartitions(Caller caller, Group group) {
        Map<TopicRef, Set<Integer>> partitions = new LinkedHashMap<>();
        for (OffsetAndMetadata stored : group.offsets.committed()) {
            TopicRef topic = stored.topic();
            if (topics.byId(topic.id()) != null && topics.isVisible(caller, topic.name())) {
                partitions.computeIfAbsent(topic, same -> new LinkedHashSet<>()).add(stored.partition());
            }
        }
        return partitions;
    }

    private static FetchedOffset fetch(
            GroupOffsets offsets, TopicMetadata topic, int partition, boolean requireStable) {
        OffsetKey key = new OffsetKey(topic.name(), partition);
        if (requireStable && offsets.isStaged(key)) {
            return FetchedOffset.none(partition, ErrorCode.UNSTABLE_OFFSET_COMMIT);
        }
        OffsetAndMetadata stored = offsets.get(key);
        return stored == null || !stored.topic().id().equals(topic.id())
                ? FetchedOffset.none(partition, ErrorCode.NONE)
                : new FetchedOffset(
                        partition, stored.offset(), stored.leaderEpoch(), stored.metadata(), ErrorCode.NONE);
    }

    Map<String, Map<Integer, ErrorCode>> delete(Caller caller, String groupId, Map<String, Set<Integer>> partitions) {
        Group group = store.group(groupId);
        group.requireExists();
        group.requireCommittable(ErrorCode.GROUP_ID_NOT_FOUND);
        Predicate<TopicMetadata> subscribed = group.membership().subscribedTopics();
        if (subscribed == null) {
            throw new ApiException(ErrorCode.NON_EMPTY_GROUP, "Group " + group + " has members; stop them first");
        }
        Map<String, Map<Integer, ErrorCode>> result = new LinkedHashMap<>();
        List<OffsetKey> removed = new ArrayList<>();
        partitions.forEach((name, indexes) -> {
            TopicMetadata topic = topics.byName(name);
            Map<Integer, ErrorCode> errors = new LinkedHashMap<>();
            for (int index : indexes) {
                ErrorCode error = checkPartition(caller, TopicRef.named(name), topic, index);
                if (topic != null && error == ErrorCode.NONE && subscribed.test(topic)) {
                    error = ErrorCode.GROUP_SUBSCRIBED_TO_TOPIC;
                }
                errors.put(index, error);
                OffsetKey key = new OffsetKey(name, index);
                if (error == ErrorCode.NONE && (group.offsets.get(key) != null || group.offsets.isStaged(key))) {
                    removed.add(key);
                }
            }
            result.put(name, errors);
        });
        store.write(group, removed.stream().map(key -> key.tombstone(group.id)));
        return result;
    }
}
