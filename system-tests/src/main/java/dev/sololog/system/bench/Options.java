package dev.sololog.system.bench;

import dev.sololog.system.Checkout;
import dev.sololog.system.bench.lab.Contender;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.row.Rows;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line. */
@Command(
        name = "system-tests/benchmark.sh",
        sortOptions = false,
        description = "Gives Sololog and Apache Kafka the same work in turn, and compares them.",
        footer = "%nExample:%n  system-tests/benchmark.sh small durable --only sololog --seconds 4")
final class Options {
    private static final int MAX_SECONDS = 600;

    @Parameters(
            paramLabel = "ROW",
            split = ",",
            completionCandidates = RowNames.class,
            description = "${COMPLETION-CANDIDATES}. The default is all but the slowest.")
    List<String> rows = new ArrayList<>();

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "Length of a measurement, and of its warm-up (${DEFAULT-VALUE}).")
    double seconds = 8;

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each broker, alternating (${DEFAULT-VALUE}).")
    int runs = 1;

    @Option(names = "--only", paramLabel = "BROKER", description = "Measure only sololog, kafka or bare.")
    @Nullable
    Contender only;

    @Option(
            names = "--jvm",
            paramLabel = "OPTION",
            description = "A JVM option for Sololog, as --jvm=-Xmx1g. May be repeated.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--scale",
            paramLabel = "SHARE",
            description = "Shrinks amounts of data and of partitions, for a trial (${DEFAULT-VALUE}).")
    double scale = 1;

    @Option(
            names = "--runtime",
            paramLabel = "TARBALL",
            description = "The tarball with a Java of its own, for a second figure of cold.")
    @Nullable
    Path runtime;

    @Option(
            names = "--data",
            paramLabel = "FOLDER",
            description = "A folder on the disk to measure (system-tests/target).")
    Path data = Checkout.home().resolve("system-tests/target");

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Takes results.md and benchmark.svg (system-tests/target/benchmark).")
    Path out = Checkout.home().resolve("system-tests/target/benchmark");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    void validate() {
        for (String row : rows) {
            require(Rows.all().containsKey(row), "There is no row '" + row + "'.");
        }
        require(seconds >= 0.01 && seconds <= MAX_SECONDS, "--seconds must be from 0.01 to " + MAX_SECONDS + ".");
        require(scale >= 0.001 && scale <= 1, "--scale must be from 0.001 to 1.");
        require(runtime == null || Files.isRegularFile(runtime), "There is no file " + runtime + ".");
        require(runs >= 1, "--runs must be at least 1.");
        require(
                only != Contender.KAFKA || Collections.disjoint(rows, Rows.SOLOLOG_ONLY),
                "These rows are for Sololog only: " + String.join(", ", Rows.SOLOLOG_ONLY) + ".");
    }

    Plan plan() {
        return new Plan(Duration.ofMillis(Math.round(seconds * 1000)), scale, jvmOptions, runtime);
    }

    /** In the order in which they run. */
    List<String> rowsFor(Contender contender) {
        return Rows.runningOrder().stream()
                .filter(row -> only == null || only == contender)
                .filter(Rows.of(contender)::containsKey)
                .filter(row -> rows.isEmpty() ? !Rows.ON_REQUEST.contains(row) : rows.contains(row))
                .toList();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    /** For the help. */
    static final class RowNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Rows.all().keySet().iterator();
        }
    }
}
