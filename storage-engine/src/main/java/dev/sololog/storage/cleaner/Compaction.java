package dev.sololog.storage.cleaner;

import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.Loop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Chooses which log to compact next. Owned by the compaction thread. */
final class Compaction {
    private final LogStore store;
    private final CleanerConfig config;
    private final Clock clock;
    private final Throttle throttle;
    private final RandomGenerator random;
    private final Set<Log> beingCopied;
    private final Failures failures;

    Compaction(
            LogStore store,
            CleanerConfig config,
            Clock clock,
            Throttle throttle,
            RandomGenerator random,
            Set<Log> beingCopied) {
        this.beingCopied = beingCopied;
        this.store = store;
        this.config = config;
        this.clock = clock;
        this.throttle = throttle;
        this.random = random;
        this.failures = new Failures("Compaction", clock);
    }

    Failures failures() {
        return failures;
    }

    long step() {
        if (!config.compactionEnabled()) {
            return Loop.UNTIL_WOKEN;
        }
        failures.forgetDeleted();
        List<CompactionPlan> due = new ArrayList<>();
        for (Log log : store.logs()) {
            if (!log.config().cleanup().compact() || log.config().cleanup().isExact()) { // The eraser has those.
                failures.clear(log);
            } else if (log.refusal() == null && !failures.isResting(log)) {
                failures.attempt(log, () -> plan(log).ifPresentOrElse(due::add, () -> failures.clear(log)));
            }
        }
        due.sort(Comparator.comparingDouble(CompactionPlan::dirtyRatio).reversed());
        // All that are due get a turn, so that a busy log cannot starve the others.
        boolean progressed = false;
        for (CompactionPlan plan : due) {
            if (failures.attempt(plan.log(), () -> compact(plan))) {
                failures.clear(plan.log());
                progressed = true;
            }
        }
        return progressed ? 0 : Math.max(1, config.compactionBackoffMs());
    }

    private Optional<CompactionPlan> plan(Log log) throws IOException {
        log.pruner().finishSwap();
        Segment active = log.segments().active();
        if (log.isRollDue(clock.wallMs())) {
            log.roll(active);
        }
        return CompactionPlan.ifDue(log, clock.wallMs());
    }

    private void compact(CompactionPlan plan) throws IOException {
        if (!beingCopied.add(plan.log())) {
            throw new OvertakenException(
                    "The eraser is at work on " + plan.log().name());
        }
        try {
            plan.carryOut(store, config.dedupeBufferBytes(), throttle, clock.wallMs(), random);
        } finally {
            beingCopied.remove(plan.log());
        }
    }
}
