package dev.sololog.system.bench.lab;

import static java.util.Objects.requireNonNull;

import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Checkout;
import dev.sololog.system.KafkaProcess;
import dev.sololog.system.SolologProcess;
import dev.sololog.system.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands one contender's brokers to the rows, one broker at a time. Rows that ask for the same settings in turn share
 * a broker, and with it the time that its warm-up took. One thread owns it.
 */
public final class Lab implements AutoCloseable {
    /** So that no row waits out a timer: the cleaner looks for work often, and deleted topics go soon. */
    private static final List<String> PROMPT = List.of("log.cleaner.backoff.ms=100", "log.segment.delete.delay.ms=500");

    private static final int CLASS_LISTING_RUNS = 3;

    private final Contender contender;
    private final Plan plan;
    private final Path folder;
    private @Nullable Subject subject;
    /** Null unless the present broker is a shared one. */
    private @Nullable Durability sharedAs;

    public Lab(Contender contender, Plan plan, Path folder) {
        this.contender = contender;
        this.plan = plan;
        this.folder = folder.resolve("broker");
    }

    public Contender contender() {
        return contender;
    }

    public Plan plan() {
        return plan;
    }

    /** A running broker, in which the row must leave no topic. */
    public Subject shared(Durability durability) {
        Durability wanted =
                contender == Contender.KAFKA && durability == Durability.RELAXED ? Durability.DEFAULT : durability;
        if (subject != null && wanted == sharedAs) {
            return subject;
        }
        Subject started = fresh(wanted);
        PROMPT.forEach(started.process()::set);
        started.process().start();
        sharedAs = wanted;
        return started;
    }

    /** A broker with an empty folder, not yet started. */
    public Subject fresh(Durability durability) {
        return fresh(durability, Checkout.home());
    }

    /** The same, with Sololog's scripts and jars taken from that folder. */
    public Subject fresh(Durability durability, Path home) {
        clear();
        BrokerProcess process =
                contender == Contender.KAFKA ? new KafkaProcess(folder) : new SolologProcess(folder).installedIn(home);
        settings(durability).forEach(process::set);
        if (contender == Contender.SOLOLOG) {
            plan.solologJvmOptions().forEach(process::addJvmOptions);
        }
        if (durability == Durability.CLOUD) {
            SlowSyncs.impose(process, requireNonNull(folder.getParent()));
        }
        subject = new Subject(process, plan);
        return subject;
    }

    /** A folder that does not exist, on the disk under test, with no broker running. The caller deletes it. */
    public Path unusedFolder() {
        clear();
        return folder;
    }

    /** A place for a row's own files, beside the broker's. The caller deletes it. */
    public Path scratch() {
        return folder.resolveSibling("scratch");
    }

    /** A store for backups on the disk under test. */
    public BucketServer bucket(Duration putTime) throws IOException {
        return new BucketServer(folder.resolveSibling("bucket"), putTime);
    }

    /** Lets Sololog's launcher make its class-data archive, as it does in a user's first runs. */
    public void prime() {
        for (int run = 0; run < CLASS_LISTING_RUNS; run++) {
            Subject broker = fresh(Durability.DEFAULT);
            broker.timeStart();
            broker.stop();
        }
        awaitLauncher();
    }

    /** Waits for the job that the launcher leaves in the background after a command's first runs. */
    public void awaitLauncher() {
        List<String> launcher = List.of(Checkout.home().resolve("bin/sololog").toString());
        Wait.until(
                "the launcher to pack its classes",
                () -> ProcessHandle.allProcesses()
                        .map(ProcessHandle::info)
                        .filter(info -> info.command().orElse("").endsWith("bash"))
                        .noneMatch(info -> info.arguments().stream()
                                .anyMatch(words -> List.of(words).containsAll(launcher))));
    }

    /** What the present broker has printed. */
    public String log() {
        return subject == null ? "" : subject.process().log();
    }

    /** Ends the present broker, if any, and deletes its files. */
    public void clear() {
        Subject closing = subject;
        subject = null;
        sharedAs = null;
        if (closing != null) {
            closing.close();
        }
    }

    @Override
    public void close() {
        clear();
    }

    private List<String> settings(Durability durability) {
        if (contender == Contender.KAFKA) {
            // Its defaults add 3 s to a group's first join, and delete nothing in the first 30 s.
            return List.of("group.initial.rebalance.delay.ms=0", "log.initial.task.delay.ms=1000");
        }
        return durability == Durability.RELAXED ? List.of("log.durability=relaxed") : List.of();
    }
}
