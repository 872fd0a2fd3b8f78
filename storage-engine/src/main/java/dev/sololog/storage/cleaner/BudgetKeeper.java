package dev.sololog.storage.cleaner;

import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogException;
import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.log.SpaceGate;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentSummary;
import dev.sololog.storage.time.Clock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the data folder within its {@link DiskBudget}. It measures the folder, more often as the bound nears, and
 * tells the {@link SpaceGate} how much may be appended before it looks again. Owned by the retention thread.
 */
public final class BudgetKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(BudgetKeeper.class);
    private static final int DROP_FROM_PERCENT = 90;
    private static final int DROP_TO_PERCENT = 80;
    /** While room is being made producers are slowed, and refused only this far past the bound. */
    private static final int SLACK_PERCENT = 4;
    /** All active segments close each time this much has come, so that "oldest" means the same in each partition. */
    private static final int GENERATION_PERCENT = 20;

    private static final long NEAR_BOUND_PAUSE_MS = 1000;
    private static final long PAUSE_MS = 10_000;

    private record Candidate(Log log, SegmentSummary segment) {}

    private final LogStore store;
    private final DiskBudget budget;
    private final Retention retention;
    private final Clock clock;
    private final Runnable wake;
    private volatile long usedBytes;
    private final AtomicLong droppedBytes = new AtomicLong();
    private long wakeAt;
    private long nextMeasureMs;
    private long generationStart;

    BudgetKeeper(LogStore store, DiskBudget budget, Retention retention, Clock clock, Runnable wake) {
        this.store = store;
        this.budget = budget;
        this.retention = retention;
        this.clock = clock;
        this.wake = wake;
    }

    public DiskBudget budget() {
        return budget;
    }

    /** As last measured, which happens only with a budget. */
    public long usedBytes() {
        return usedBytes;
    }

    /** What {@code delete-oldest} has dropped since the start. */
    public long droppedBytes() {
        return droppedBytes.get();
    }

    void step() {
        SpaceGate gate = store.gate();
        if (!budget.isSet() || (gate.appendedBytes() < wakeAt && clock.monotonicMs() < nextMeasureMs)) {
            return;
        }
        long appended = gate.appendedBytes();
        boolean canMakeRoom = false;
        try {
            measure();
            if (usedBytes > budget.percent(DROP_FROM_PERCENT) && retention.removeDeletedNow()) {
                measure();
            }
            canMakeRoom = budget.deleteOldest() && makeRoom(appended);
        } catch (IOException | LogException e) {
            LOG.warn("Could not apply the disk budget yet: {}", e.toString());
        }
        setMarks(appended, canMakeRoom);
    }

    private void measure() throws IOException {
        usedBytes = store.usedBytes();
    }

    private void setMarks(long appended, boolean canMakeRoom) {
        long room = budget.maxBytes() - usedBytes;
        boolean wasRefusing = store.gate().refusal() != null;
        // Indexes and the journal grow too, so the folder is measured again well before the appends alone would fill
        // it.
        wakeAt = appended + Math.max(budget.percent(1), Math.min(room / 2, budget.percent(GENERATION_PERCENT / 2)));
        nextMeasureMs =
                clock.monotonicMs() + (room < budget.percent(100 - DROP_TO_PERCENT) ? NEAR_BOUND_PAUSE_MS : PAUSE_MS);
        String refusal = "The data folder has reached log.dirs.max.bytes=" + budget.maxBytes()
                + (budget.deleteOldest() ? ", and nothing in it may be deleted yet" : "")
                + ". Delete a topic, lower its retention or raise that setting.";
        store.gate()
                .set(new SpaceGate.Marks(
                        wakeAt,
                        canMakeRoom ? Math.max(wakeAt, appended + room) : Long.MAX_VALUE,
                        appended + room + (canMakeRoom ? budget.percent(SLACK_PERCENT) : 0),
                        refusal,
                        wake));
        if (room <= 0 && !canMakeRoom && !wasRefusing) {
            LOG.warn("Producers are refused. {}", refusal);
        }
    }

    /** Returns false if the folder is near its bound and nothing more may go. */
    private boolean makeRoom(long appended) throws IOException {
        boolean near = usedBytes > budget.percent(DROP_FROM_PERCENT);
        long excessBytes = usedBytes - budget.percent(DROP_TO_PERCENT);
        if (appended - generationStart >= budget.percent(GENERATION_PERCENT)
                || (near && sizeOf(candidates()) < excessBytes)) {
            generationStart = appended;
            for (Log log : deletableLogs()) {
                log.roll(log.segments().active());
            }
        }
        if (!near) {
            return true;
        }
        Map<Log, Long> newStarts = new LinkedHashMap<>();
        long dropped = 0;
        for (Candidate oldest : candidates()) {
            if (dropped < excessBytes) {
                newStarts.merge(oldest.log(), oldest.segment().nextOffset(), Math::max);
                dropped += oldest.segment().sizeBytes();
            }
        }
        for (Map.Entry<Log, Long> log : newStarts.entrySet()) {
            LOG.info(
                    "Deleting {} below offset {}, by log.dirs.max.bytes={}",
                    log.getKey().name(),
                    log.getValue(),
                    budget.maxBytes());
            log.getKey().advanceStart(log.getValue());
        }
        retention.dropBelowStart(List.copyOf(newStarts.keySet()));
        retention.removeDeletedNow();
        droppedBytes.addAndGet(dropped);
        measure();
        return dropped > 0;
    }

    private List<Log> deletableLogs() {
        return store.logs().stream()
                .filter(log -> log.config().cleanup().delete() && log.refusal() == null)
                .toList();
    }

    /** The closed segments that may go, oldest first. */
    private List<Candidate> candidates() throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        for (Log log : deletableLogs()) {
            List<Segment> segments = log.segments().all();
            for (Segment segment : segments.subList(0, segments.size() - 1)) {
                SegmentSummary summary = log.reader().summary(segment);
                if (summary.nextOffset() <= log.deletableOffset()) {
                    candidates.add(new Candidate(log, summary));
                }
            }
        }
        candidates.sort(Comparator.comparingLong(
                candidate -> candidate.segment().arrivals().lastMs()));
        return candidates;
    }

    private static long sizeOf(List<Candidate> candidates) {
        return candidates.stream()
                .mapToLong(candidate -> candidate.segment().sizeBytes())
                .sum();
    }
}
