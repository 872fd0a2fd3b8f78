package dev.sololog.schedule;

import dev.sololog.metadata.TopicNames;
import dev.sololog.metadata.Topics;
import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.state.StateLog;
import dev.sololog.state.StateMachine;
import dev.sololog.state.StateRecord;
import dev.sololog.storage.log.LogId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code __schedule_state} says, and the format of its records. Owned by the scheduler's thread. */
final class ScheduleState implements StateMachine {
    private static final short PROGRESS = 1;
    private static final short INTENT = 2;
    private static final short VERSION = 0;

    private final Topics topics;
    private final StateLog log;
    private final Map<LogId, Progress> progress = new HashMap<>();
    private final Map<UUID, Intent> intents = new HashMap<>();

    ScheduleState(Topics topics, StateLog log) {
        this.topics = topics;
        this.log = log;
    }

    Progress progressOf(LogId partition) {
        return progress.getOrDefault(partition, Progress.NONE);
    }

    @Nullable
    Intent intentOf(UUID room) {
        return intents.get(room);
    }

    /** Stores a room's changed progress and its intent, or that it has none, atomically and durably. */
    void commit(UUID room, Map<LogId, Progress> changed, @Nullable Intent intent) throws IOException {
        List<StateRecord> records = new ArrayList<>();
        changed.forEach((partition, value) -> records.add(progressRecord(partition, value)));
        if (!Objects.equals(intent, intents.get(room))) {
            records.add(intentRecord(room, intent));
        }
        log.append(records);
        topics.require(TopicNames.SCHEDULE).log(0).sync().syncNow();
    }

    void forgetDeletedTopics() {
        List<StateRecord> tombstones = new ArrayList<>();
        for (LogId partition : progress.keySet()) {
            if (topics.find(partition.topicId()) == null) {
                tombstones.add(progressRecord(partition, null));
            }
        }
        for (UUID room : intents.keySet()) {
            if (topics.find(room) == null) {
                tombstones.add(intentRecord(room, null));
            }
        }
        log.append(tombstones);
    }

    @Override
    public void apply(StateRecord record, long offset) {
        short type = record.type();
        if (type != PROGRESS && type != INTENT) {
            throw record.unknownType(offset);
        }
        WireReader key = record.keyFields();
        WireReader value = record.valueFields(VERSION, offset);
        LogId id = new LogId(key.readUuid(), key.readInt());
        if (type == PROGRESS) {
            progress.compute(id, (same, old) -> value == null ? null : Progress.read(value));
        } else {
            intents.compute(id.topicId(), (same, old) -> value == null ? null : Intent.read(value));
        }
    }

    private static StateRecord progressRecord(LogId partition, @Nullable Progress progress) {
        return StateRecord.of(PROGRESS, key(partition), VERSION, progress == null ? null : progress::write);
    }

    private static StateRecord intentRecord(UUID room, @Nullable Intent intent) {
        return StateRecord.of(INTENT, key(new LogId(room, 0)), VERSION, intent == null ? null : intent::write);
    }

    private static Consumer<WireWriter> key(LogId id) {
        return out -> {
            out.writeUuid(id.topicId());
            out.writeInt(id.partition());
        };
    }
}
