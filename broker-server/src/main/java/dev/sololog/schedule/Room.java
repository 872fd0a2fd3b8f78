package dev.sololog.schedule;

import static java.util.Objects.requireNonNull;

import dev.sololog.metadata.Topic;
import dev.sololog.metadata.Topics;
import dev.sololog.schedule.Intent.Move;
import dev.sololog.schedule.Intent.Place;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * One waiting room at work. A round takes the records that are due, makes its intent and the new progress durable as
 * one batch, appends to the target, and then drops the intent. Owned by the scheduler's thread, which throws a room
 * away after any failure: all here can be derived again from the logs.
 */
final class Room {
    private static final int MAX_ROUND_RECORDS = 5000;
    private static final int MAX_ROUND_BYTES = 4 << 20;
    private static final long FLOOR_INTERVAL_MS = 1000;

    private record Due(Place place, long dueMs) {}

    private final Topic topic;
    private final Topics topics;
    private final ScheduleState state;
    private final Courier courier;
    private final List<Pending> partitions = new ArrayList<>();
    private boolean floorIsStale = true;
    private long nextFloorMs;
    private long latenessMs;

    Room(Topic topic, Topics topics, ScheduleState state, Courier courier) {
        this.topic = topic;
        this.topics = topics;
        this.state = state;
        this.courier = courier;
        for (Log log : topic.logs()) {
            partitions.add(new Pending(log, state.progressOf(log.id())));
        }
    }

    long pending() {
        return partitions.stream()
                .mapToLong(partition -> partition.queue().size())
                .sum();
    }

    long firstDueMs() {
        return partitions.stream()
                .mapToLong(partition -> partition.queue().firstDueMs())
                .min()
                .orElseThrow();
    }

    long latenessMs(long wallMs) {
        return Math.max(latenessMs, wallMs - Math.min(wallMs, firstDueMs()));
    }

    /** Takes in new records. Until it has seen all, due order is unknown and it returns false. */
    boolean catchUp() throws IOException {
        boolean all = true;
        for (Pending partition : partitions) {
            long before = partition.knownOffset();
            all &= partition.catchUp(state.progressOf(partition.log().id()));
            floorIsStale |= partition.knownOffset() > before;
        }
        return all;
    }

    /** Repeats a round that a crash or a failure left open. Returns false if that needs a target which is missing. */
    boolean finishOpenRound() throws IOException {
        Intent open = state.intentOf(topic.id());
        if (open == null) {
            return true;
        }
        Topic original = topics.find(open.targetId());
        Topic target = original != null ? original : topics.find(topic.scheduleTarget());
        if (target == null) {
            return false;
        }
        boolean repeatable = original != null && open.moves().stream().allMatch(this::hasSourceOf);
        List<Move> moves = repeatable || original == null ? open.moves() : courier.breakOff(open, original);
        List<Place> places =
                moves.stream().filter(this::hasSourceOf).map(Move::source).toList();
        Map<Place, Parcel> parcels = Parcel.readAll(topic, places);
        carryOut(repeatable ? open : courier.plan(target, inOrder(places, parcels)), Map.of(), target, parcels);
        return true;
    }

    /** Records can be deleted while the topic is, for a time, no waiting room. */
    private boolean hasSourceOf(Move move) {
        return move.source().offset()
                >= topic.log(move.source().partition()).offsets().start();
    }

    /** Runs one round, and returns how many records it delivered. */
    int deliverDue(Topic target, long wallMs) throws IOException {
        Map<LogId, Progress> progress = new HashMap<>();
        List<Due> due = takeDue(wallMs, progress);
        if (due.isEmpty()) {
            return 0;
        }
        Map<Place, Parcel> parcels =
                Parcel.readAll(topic, due.stream().map(Due::place).toList());
        // The sort is stable, so ties within a partition keep their offset order even if the clock went back.
        if (progress.size() > 1) {
            due.sort(Comparator.comparingLong(Due::dueMs)
                    .thenComparingLong(
                            each -> requireNonNull(parcels.get(each.place())).arrivalMs()));
        }
        carryOut(
                courier.plan(target, inOrder(due.stream().map(Due::place).toList(), parcels)),
                progress,
                target,
                parcels);
        latenessMs = wallMs - due.get(0).dueMs();
        floorIsStale = true;
        return due.size();
    }

    private List<Due> takeDue(long wallMs, Map<LogId, Progress> progress) {
        Queue<Pending> ready = new PriorityQueue<>(
                Comparator.comparingLong(partition -> partition.queue().firstDueMs()));
        partitions.stream()
                .filter(partition -> partition.queue().firstDueMs() <= wallMs)
                .forEach(ready::add);
        Map<LogId, Progress.Mark> marks = new HashMap<>();
        List<Due> due = new ArrayList<>();
        long bytes = 0;
        while (!ready.isEmpty() && due.size() < MAX_ROUND_RECORDS && bytes < MAX_ROUND_BYTES) {
            Pending partition = ready.remove();
            DueQueue queue = partition.queue();
            LogId id = partition.log().id();
            due.add(new Due(new Place(id.partition(), queue.firstOffset()), queue.firstDueMs()));
            marks.put(id, new Progress.Mark(partition.knownOffset(), queue.firstDueMs(), queue.firstOffset()));
            bytes += queue.firstBytes();
            queue.removeFirst();
            if (queue.firstDueMs() <= wallMs) {
                ready.add(partition);
            } else {
                marks.put(id, new Progress.Mark(partition.knownOffset(), wallMs, Long.MAX_VALUE));
            }
        }
        marks.forEach((id, mark) -> progress.put(id, state.progressOf(id).with(mark)));
        return due;
    }

    private static List<Parcel> inOrder(List<Place> places, Map<Place, Parcel> parcels) {
        return places.stream().map(place -> requireNonNull(parcels.get(place))).toList();
    }

    private void carryOut(Intent intent, Map<LogId, Progress> progress, Topic target, Map<Place, Parcel> parcels)
            throws IOException {
        try {
            state.commit(topic.id(), progress, intent);
            courier.deliver(intent, target, parcels);
            state.commit(topic.id(), Map.of(), null);
        } catch (IOException | RuntimeException e) {
            courier.retireProducerOf(intent);
            throw e;
        }
    }

    /** Lets retention have the records below the oldest pending one. To be called with no round open. */
    void raiseFloors(long nowMs) throws IOException {
        if (!floorIsStale || nowMs < nextFloorMs) {
            return;
        }
        floorIsStale = false;
        nextFloorMs = nowMs + FLOOR_INTERVAL_MS;
        Map<LogId, Progress> raised = new HashMap<>();
        for (Pending partition : partitions) {
            Progress progress = state.progressOf(partition.log().id());
            long floor = partition.queue().lowestOffset(partition.knownOffset());
            if (floor > progress.floor()) {
                raised.put(partition.log().id(), progress.withFloor(floor));
            }
        }
        state.commit(topic.id(), raised, null);
        topic.logs().forEach(log -> log.holdFrom(state.progressOf(log.id()).floor()));
    }
}
