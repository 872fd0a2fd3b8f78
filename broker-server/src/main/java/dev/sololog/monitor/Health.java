package dev.sololog.monitor;

import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the broker does its job. Finding out reads only memory.
 *
 * @param reasons why it is not ready
 * @param warnings what is wrong with a part of it, while the rest works
 */
public record Health(boolean ready, List<Problem> reasons, List<Problem> warnings) {
    private static final int MAX_OF_A_KIND = 20;

    /** The kind is for programs, and the message for people. */
    public record Problem(String kind, String message) {}

    public static Health recovering() {
        return notReady("recovering", "The broker is recovering its logs, and serves clients when that is done.");
    }

    public static Health stopping() {
        return notReady("stopping", "The broker is stopping.");
    }

    private static Health notReady(String kind, String message) {
        return new Health(false, List.of(new Problem(kind, message)), List.of());
    }

    public static Health of(Observed broker) {
        List<Problem> reasons = new ArrayList<>();
        if (broker.store().isDiskFull()) {
            reasons.add(
                    new Problem(
                            "disk_full",
                            "The disk is full, so producers are refused. Delete a topic, lower its retention or grow the volume."));
        }
        add(reasons, "over_budget", Stream.ofNullable(broker.store().gate().refusal()));
        add(reasons, "sync_failed", broker.store().logs().stream().flatMap(Health::refusalOf));

        List<Problem> warnings = new ArrayList<>();
        add(warnings, "damaged_partition", broker.store().logs().stream().flatMap(Health::damageOf));
        add(
                warnings,
                "cleaner_failing",
                broker.cleaner().failures().entrySet().stream().map(log -> log.getKey() + ": " + log.getValue()));
        add(
                warnings,
                "erasure_delayed",
                broker.cleaner().heldBack().stream()
                        .map(log -> "An open transaction in " + log
                                + " delays exact retention. See sololog transactions list."));
        add(
                warnings,
                "delivery_delayed",
                broker.scheduler().status().stream()
                        .filter(room -> room.problem() != null)
                        .map(room -> "The waiting room " + room.topic() + " delivers nothing, since " + room.problem()
                                + ". Records waiting: " + room.pending() + "."));
        if (broker.store().checkpointsFail()) {
            warnings.add(new Problem(
                    "checkpoint_failing",
                    "Checkpoints fail, so the next start will take longer. The broker's log says why."));
        }
        return new Health(reasons.isEmpty(), reasons, warnings);
    }

    /** For someone who has not logged in, as the messages name topics. */
    public Health withoutNames() {
        return new Health(ready, kindsOf(reasons), kindsOf(warnings));
    }

    private static List<Problem> kindsOf(List<Problem> problems) {
        return problems.stream()
                .map(Problem::kind)
                .distinct()
                .map(kind -> new Problem(kind, "Log in to the console for the details of " + kind + "."))
                .toList();
    }

    /** What is wrong with one partition, if anything. */
    public static @Nullable String problemOf(Log log) {
        return Stream.concat(refusalOf(log), damageOf(log)).findFirst().orElse(null);
    }

    private static Stream<String> refusalOf(Log log) {
        LogException refusal = log.refusal();
        return refusal == null || log.isDeleted() ? Stream.empty() : Stream.of(String.valueOf(refusal.getMessage()));
    }

    private static Stream<String> damageOf(Log log) {
        return log.reader().damage().stream()
                .map(damage -> log.name() + " is damaged from offset " + damage.fromOffset() + ", in "
                        + damage.file().getFileName() + ". The records before and after the damage are still served.");
    }

    private static void add(List<Problem> problems, String kind, Stream<String> messages) {
        List<String> all = messages.sorted().toList();
        all.stream().limit(MAX_OF_A_KIND).forEach(message -> problems.add(new Problem(kind, message)));
        if (all.size() > MAX_OF_A_KIND) {
            problems.add(new Problem(kind, "And " + (all.size() - MAX_OF_A_KIND) + " more like these."));
        }
    }
}
