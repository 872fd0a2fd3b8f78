package dev.sololog.group;

import static java.util.Objects.requireNonNullElse;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.WireReader;
import dev.sololog.state.StateLog;
import dev.sololog.state.StateMachine;
import dev.sololog.state.StateRecord;
import dev.sololog.state.UnknownStateException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Every group, and the only code that changes what is stored of them: by appending records and applying them. */
final class GroupStore implements StateMachine {
    private final StateLog log;
    private final Limits limits;
    private final NavigableMap<String, Group> groups = new TreeMap<>();
    private final Map<Long, Set<Group>> stagedByProducer = new HashMap<>();
    /** The name of each topic that may have offsets. */
    private final Map<UUID, String> committedTopics = new HashMap<>();

    private long memberBytes;
    private long offsetBytes;

    GroupStore(StateLog log, Limits limits) {
        this.log = log;
        this.limits = limits;
    }

    /** A group that does not exist comes back blank, and is created by the first write to it. */
    Group group(String id) {
        Group group = groups.get(id);
        return group != null ? group : new Group(id);
    }

    /** A copy, in the order of their ids. */
    List<Group> all() {
        return List.copyOf(groups.values());
    }

    Map<UUID, String> committedTopics() {
        return committedTopics;
    }

    CompletableFuture<Void> membershipDurable(String groupId) {
        Group group = groups.get(groupId);
        if (group == null) {
            return log.durable();
        }
        // A sync that lost nothing is tried again, and a stable group writes nothing that would ask for the next.
        if (group.membershipDurable.isCompletedExceptionally()) {
            group.membershipDurable = log.durable();
        }
        return group.membershipDurable;
    }

    void checkMemberGrowth(Group group, long moreBytes) {
        limits.checkGrowth(group, "members", memberBytes, moreBytes);
    }

    void checkOffsetGrowth(Group group, long moreBytes) {
        limits.checkGrowth(group, "offsets", offsetBytes, moreBytes);
    }

    void writeMembership(Group group, List<StateRecord> records) {
        if (!records.isEmpty()) {
            write(group, records);
            group.membershipDurable = log.durable();
        }
    }

    void write(Group group, List<StateRecord> records) {
        if (!records.isEmpty()) {
            appendTo(group, () -> log.append(records));
        }
    }

    void writeStaged(Group group, List<StateRecord> records, long producerId, short epoch) {
        if (!records.isEmpty()) {
            appendTo(group, () -> log.appendTransactional(records, producerId, epoch));
        }
    }

    void writeMarker(long producerId, short epoch, boolean committed) {
        append(() -> log.appendMarker(producerId, epoch, committed));
    }

    private void appendTo(Group group, Runnable append) {
        if (!group.exists()) {
            limits.checkNewGroup(group, groups.size());
            groups.put(group.id, group);
        }
        try {
            append(append);
        } finally {
            dropIfGone(group);
        }
    }

    private static void append(Runnable append) {
        try {
            append.run();
        } catch (ApiException e) {
            throw Turns.unavailable("The broker cannot write its group log: " + e.getMessage());
        }
    }

    @Override
    public void apply(StateRecord record, long offset) {
        RecordType type = RecordType.read(record, offset);
        WireReader key = record.keyFields();
        WireReader value = record.valueFields(type.version(), offset);
        Group group = groups.computeIfAbsent(key.readString(false), Group::new);
        memberBytes -= group.memberBytes();
        switch (type) {
            case OFFSET -> applyOffset(group, OffsetKey.read(key), value, offset);
            case CLASSIC_GROUP -> group.classic.applyState(value);
            case CLASSIC_MEMBER -> group.classic.applyMember(key.readString(false), value);
            case CONSUMER_GROUP -> group.consumer.applyState(value);
            case SUBSCRIPTION, TARGET, PROGRESS -> group.consumer.applyMember(type, key.readString(false), value);
        }
        memberBytes += group.memberBytes();
        dropIfGone(group);
    }

    private void applyOffset(Group group, OffsetKey key, @Nullable WireReader value, long logOffset) {
        offsetBytes -= group.offsets.bytes();
        if (value == null) {
            group.offsets.remove(key);
        } else {
            group.offsets.put(key, readOffset(key, value), logOffset);
        }
        offsetBytes += group.offsets.bytes();
    }

    @Override
    public void stage(StateRecord record, long offset, long producerId) {
        RecordType type = RecordType.read(record, offset);
        WireReader in = record.keyFields();
        WireReader value = record.valueFields(type.version(), offset);
        if (type != RecordType.OFFSET || value == null) {
            throw new UnknownStateException("a transactional group record that is no commit at offset " + offset);
        }
        Group group = groups.computeIfAbsent(in.readString(false), Group::new);
        OffsetKey key = OffsetKey.read(in);
        offsetBytes -= group.offsets.bytes();
        group.offsets.stage(producerId, key, readOffset(key, value), offset);
        offsetBytes += group.offsets.bytes();
        stagedByProducer.computeIfAbsent(producerId, id -> new HashSet<>()).add(group);
    }

    @Override
    public void endTransaction(long producerId, boolean committed) {
        for (Group group : requireNonNullElse(stagedByProducer.remove(producerId), Set.<Group>of())) {
            offsetBytes -= group.offsets.bytes();
            group.offsets.endTransaction(producerId, committed);
            offsetBytes += group.offsets.bytes();
            dropIfGone(group);
        }
    }

    private StoredOffset readOffset(OffsetKey key, WireReader value) {
        StoredOffset stored = StoredOffset.read(value);
        committedTopics.putIfAbsent(stored.topicId(), key.topic());
        return stored;
    }

    private void dropIfGone(Group group) {
        if (!group.exists()) {
            groups.remove(group.id, group);
        }
    }
}
