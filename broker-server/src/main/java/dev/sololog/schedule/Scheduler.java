package dev.sololog.schedule;

import dev.sololog.config.BrokerSettings;
import dev.sololog.config.TopicSettings;
import dev.sololog.metadata.ProducerIds;
import dev.sololog.metadata.Topic;
import dev.sololog.metadata.Topics;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.InvalidBatchException;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.state.StateLog;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogId;
import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.Loop;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the waiting rooms. Its own thread owns them and the state, and does all that waits for the device; other
 * threads only check arriving batches, report changed topics and read the published status.
 */
public final class Scheduler implements AutoCloseable {
    /** The most that a batch for a waiting room may be, or inflate to: delivery holds records whole. */
    public static final int MAX_BATCH_BYTES = 4 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    /** A round costs three syncs, so records that fall due within this share one. */
    private static final long MIN_ROUND_INTERVAL_MS = 4;
    /** Timers follow the monotonic clock and due times the wall clock, which may jump. It also paces retries. */
    private static final long MAX_PAUSE_MS = 500;

    /** A topic as it has just become, and where its partitions then ended. */
    private record Change(Topic topic, List<Long> endOffsets) {}

    private final Topics topics;
    private final LogStore store;
    private final Clock clock;
    private final ScheduleState state;
    private final Courier courier;
    private final Loop loop;
    private final Runnable wake;
    private final int maxPending;
    private final Queue<Change> changes = new ConcurrentLinkedQueue<>();
    /** The rooms as last reported. Owned by the admin thread. */
    private final Map<UUID, Topic> reported = new HashMap<>();

    private final Map<UUID, Topic> roomTopics = new LinkedHashMap<>();
    private final Map<UUID, Room> rooms = new HashMap<>();
    private final Map<UUID, RoomStatus> statuses = new ConcurrentHashMap<>();
    private final AtomicBoolean topicsMayBeGone = new AtomicBoolean();
    private volatile long pending;

    /** Finishes open rounds at once, before the cleaner or a client can change what their targets remember. */
    public Scheduler(Topics topics, LogStore store, StateLog log, ProducerIds producerIds, Clock clock) {
        this.topics = topics;
        this.store = store;
        this.clock = clock;
        this.state = new ScheduleState(topics, log);
        this.courier = new Courier(store, producerIds, clock);
        this.loop = new Loop("sololog-schedule", clock, this::step);
        this.wake = loop::wake;
        this.maxPending = topics.config().get(BrokerSettings.SCHEDULE_MAX_PENDING);
        log.replay(state);
        topicsChanged();
        for (Topic topic : reported.values()) {
            try {
                new Room(topic, topics, state, courier).finishOpenRound();
            } catch (IOException | RuntimeException e) {
                LOG.warn("Could not finish the last deliveries of {} yet: {}", topic.name(), e.toString());
            }
        }
    }

    public void start() {
        loop.start();
    }

    /** Returns once the thread has delivered what is due now. */
    public void catchUp() {
        loop.catchUp();
    }

    /** Refuses a batch that could not be delivered as it asks. */
    public void admit(Topic room, RecordBatch batch) {
        if (batch.sizeInBytes() > MAX_BATCH_BYTES) {
            throw new ApiException(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "The batch has " + batch.sizeInBytes() + " bytes, and a waiting room takes " + MAX_BATCH_BYTES
                            + ".");
        }
        if (pending + batch.recordCount() > maxPending) {
            throw new ApiException(
                    ErrorCode.KAFKA_STORAGE_ERROR,
                    pending + " records already wait for delivery, and schedule.max.pending is " + maxPending + ".");
        }
        Topic target = topics.find(room.scheduleTarget());
        try (RecordCursor records = batch.records()) {
            for (int index = 0; records.next(); index++) {
                try {
                    DueTime.of(records.headers(), 0, 0);
                } catch (IllegalArgumentException e) {
                    throw invalid(String.valueOf(e.getMessage()), index);
                }
                if (target != null && target.rules().requireKeys() && records.key() == null) {
                    throw invalid("The target " + target.name() + " is compacted, so each record needs a key.", index);
                }
            }
        }
    }

    private static InvalidBatchException invalid(String message, int index) {
        return new InvalidBatchException(InvalidBatchException.Reason.INVALID_RECORD, message, index);
    }

    /** Called before a change of topics is answered, so that a new room's records are held from the first. */
    public void topicsChanged() {
        reported.keySet().removeIf(id -> topics.find(id) == null);
        for (Topic topic : topics.all()) {
            Topic before = topic.isWaitingRoom() ? reported.put(topic.id(), topic) : reported.remove(topic.id());
            if (before == null ? topic.isWaitingRoom() : !before.equals(topic)) {
                topic.logs().forEach(log -> log.holdFrom(0));
                changes.add(new Change(
                        topic,
                        topic.logs().stream().map(log -> log.offsets().end()).toList()));
            }
        }
        topicsMayBeGone.set(true);
        loop.wake();
    }

    public List<RoomStatus> status() {
        return statuses.values().stream()
                .sorted(Comparator.comparing(RoomStatus::topic))
                .toList();
    }

    /** Runs at most one round for each room, and returns how long the next step may be put off. */
    public long step() {
        try {
            applyChanges();
        } catch (IOException | ApiException e) {
            LOG.warn("Could not store the state of the waiting rooms yet: {}", e.toString());
            return MAX_PAUSE_MS;
        }
        long pauseMs = Loop.UNTIL_WOKEN;
        for (Topic topic : roomTopics.values()) {
            pauseMs = Math.min(pauseMs, step(topic));
        }
        pending = statuses.values().stream().mapToLong(RoomStatus::pending).sum();
        return pauseMs;
    }

    private void applyChanges() throws IOException {
        for (Change change = changes.peek(); change != null; change = changes.peek()) {
            Topic topic = change.topic();
            rooms.remove(topic.id());
            if (topic.isWaitingRoom()) {
                noteDelay(topic, change.endOffsets());
                roomTopics.put(topic.id(), topic);
                topic.logs().forEach(log -> log.watch(wake));
                topic.logs()
                        .forEach(log -> log.holdFrom(state.progressOf(log.id()).floor()));
            } else {
                roomTopics.remove(topic.id());
                topic.logs().forEach(log -> log.unwatch(wake));
                topic.logs().forEach(log -> log.holdFrom(Long.MAX_VALUE));
            }
            changes.remove();
        }
        if (topicsMayBeGone.getAndSet(false)) {
            roomTopics.keySet().removeIf(id -> topics.find(id) == null);
            rooms.keySet().retainAll(roomTopics.keySet());
            state.forgetDeletedTopics();
        }
        statuses.keySet().retainAll(roomTopics.keySet());
    }

    private void noteDelay(Topic topic, List<Long> fromOffsets) throws IOException {
        Map<LogId, Progress> changed = new HashMap<>();
        for (Log log : topic.logs()) {
            Progress before = state.progressOf(log.id());
            Progress after = before.withDelay(
                    fromOffsets.get(log.id().partition()), topic.config().get(TopicSettings.SCHEDULE_DELAY_MS));
            if (!after.equals(before)) {
                changed.put(log.id(), after);
            }
        }
        state.commit(topic.id(), changed, state.intentOf(topic.id()));
    }

    private long step(Topic topic) {
        Room room = rooms.computeIfAbsent(topic.id(), id -> new Room(topic, topics, state, courier));
        try {
            boolean caughtUp = room.catchUp();
            Topic target = topics.find(topic.scheduleTarget());
            if (store.isDiskFull() || target == null || !room.finishOpenRound()) {
                publish(
                        topic,
                        room,
                        0,
                        target == null
                                ? "its target " + topic.scheduleTarget() + " does not exist"
                                : "the disk is full");
                return caughtUp ? MAX_PAUSE_MS : 0;
            }
            // A change that is still queued may give new records another delay.
            int delivered = caughtUp && changes.isEmpty() ? room.deliverDue(target, clock.wallMs()) : 0;
            room.raiseFloors(clock.monotonicMs());
            publish(topic, room, delivered, null);
            long untilDueMs = room.firstDueMs() - clock.wallMs();
            return !caughtUp || untilDueMs < -MIN_ROUND_INTERVAL_MS
                    ? 0
                    : Math.min(MAX_PAUSE_MS, Math.max(untilDueMs, delivered > 0 ? MIN_ROUND_INTERVAL_MS : 1));
        } catch (IOException | RuntimeException e) {
            rooms.remove(topic.id());
            if (topics.find(topic.id()) != null) {
                publish(topic, room, 0, "delivery failed: " + e.getMessage());
            }
            return MAX_PAUSE_MS;
        }
    }

    private void publish(Topic topic, Room room, int delivered, @Nullable String problem) {
        RoomStatus before = statuses.get(topic.id());
        if (problem != null && (before == null || !problem.equals(before.problem()))) {
            LOG.warn("The records in {} are waiting, since {}", topic.name(), problem);
        }
        statuses.put(
                topic.id(),
                new RoomStatus(
                        topic.name(),
                        topic.scheduleTarget(),
                        room.pending(),
                        delivered + (before == null ? 0 : before.delivered()),
                        room.latenessMs(clock.wallMs()),
                        problem));
    }

    @Override
    public void close() {
        loop.close();
    }
}
