package dev.sololog.system.bench;

import static java.util.Objects.requireNonNull;

import dev.sololog.system.Folders;
import dev.sololog.system.KafkaProcess;
import dev.sololog.system.bench.lab.Contender;
import dev.sololog.system.bench.lab.DiskProbe;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Steal;
import dev.sololog.system.bench.report.Chart;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.MarkdownTable;
import dev.sololog.system.bench.report.Numbers;
import dev.sololog.system.bench.report.Results;
import dev.sololog.system.bench.row.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** Runs the rows and reports them: progress on standard error, the results on standard output and in files. */
public final class Benchmark {
    private final Options options;
    private final Plan plan;

    private final Results results = new Results(List.copyOf(Rows.all().keySet()));
    private final List<String> failures = new ArrayList<>();

    private Benchmark(Options options) {
        this.options = options;
        this.plan = options.plan();
    }

    public static void main(String[] arguments) throws IOException {
        Options options = new Options();
        CommandLine line = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
        try {
            line.parseArgs(arguments);
            options.validate();
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            System.err.println(e.getMessage() + " See --help.");
            System.exit(2);
        }
        if (options.help) {
            line.usage(System.out);
            return;
        }
        System.exit(new Benchmark(options).run() ? 0 : 1);
    }

    private boolean run() throws IOException {
        long freeBytes =
                Files.getFileStore(Files.createDirectories(options.data)).getUsableSpace();
        if (freeBytes < plan.diskBytes()) {
            System.err.printf(
                    "%s has %s GB free, and the benchmark needs %s. Choose another folder with --data.%n",
                    options.data,
                    Numbers.text((double) freeBytes / Plan.GB),
                    Numbers.text((double) plan.diskBytes() / Plan.GB));
            return false;
        }
        Files.createDirectories(options.out);
        Path folder = Files.createTempDirectory(options.data.toAbsolutePath(), "benchmark-data-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(folder)));
        String disk = DiskProbe.describe(folder, plan);
        System.err.println(disk);
        Steal steal = Steal.soFar();
        List<Contender> order = new ArrayList<>(List.of(Contender.values()));
        for (int run = 1; run <= options.runs; run++) {
            for (Contender contender : order) {
                try (Lab lab = new Lab(contender, plan, folder)) {
                    measure(lab, run);
                }
            }
            Collections.reverse(order);
        }
        report(disk + "\nThe host kept back " + steal.shareSince() + " of the CPU time.");
        return failures.isEmpty();
    }

    private void measure(Lab lab, int run) throws IOException {
        boolean primed = run > 1 || lab.contender() != Contender.SOLOLOG;
        for (String row : options.rowsFor(lab.contender())) {
            String title = lab.contender() + ", run " + run + ", " + row;
            long startNanos = System.nanoTime();
            Steal steal = Steal.soFar();
            try {
                if (!primed) {
                    lab.prime();
                    primed = true;
                }
                List<Figure> figures =
                        requireNonNull(Rows.of(lab.contender()).get(row)).measure(lab);
                System.err.println(title + ", took " + Numbers.text((System.nanoTime() - startNanos) / 1e9) + " s, "
                        + steal.shareSince() + " steal");
                figures.forEach(figure -> record(lab.contender(), row, figure));
            } catch (Exception e) {
                Path log = options.out.resolve(lab.contender() + "-" + row + "-" + run + ".log");
                Files.writeString(log, lab.log());
                failures.add(title);
                System.err.println(title + ", failed. The broker's output is in " + log);
                e.printStackTrace(System.err);
                lab.clear();
            }
        }
    }

    private void record(Contender contender, String row, Figure figure) {
        System.err.println("  " + figure);
        switch (contender) {
            case SOLOLOG -> results.addSololog(row, figure);
            case KAFKA -> results.addKafka(row, figure);
            case BARE -> results.addBare(row, figure);
        }
    }

    private void report(String machine) throws IOException {
        StringBuilder text = new StringBuilder(MarkdownTable.of(results));
        text.append('\n').append(conditions()).append('\n').append(machine).append('\n');
        failures.forEach(title -> text.append("\nFailed: ").append(title).append(".\n"));
        System.out.print(text);
        Files.writeString(options.out.resolve("results.md"), text);
        Path chartFile = options.out.resolve("benchmark.svg");
        Files.deleteIfExists(chartFile);
        Optional<String> chart = Chart.of(results);
        if (chart.isPresent()) {
            Files.writeString(chartFile, chart.get());
        }
        System.err.println("Saved in " + options.out);
    }

    private String conditions() throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return "%s cores (%s), Java %s, Kafka %s; --runs %s --seconds %s --scale %s%s."
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        processor,
                        System.getProperty("java.version"),
                        KafkaProcess.VERSION,
                        options.runs,
                        Numbers.text(options.seconds),
                        Numbers.text(options.scale),
                        options.jvmOptions.stream()
                                .map(option -> " --jvm=" + option)
                                .collect(Collectors.joining()));
    }

    /** After Ctrl-C too, when a broker may still be writing to the folder. */
    private static void cleanUp(Path folder) {
        for (ProcessHandle child : ProcessHandle.current().children().toList()) {
            child.destroyForcibly();
            child.onExit().join();
        }
        Folders.delete(folder);
    }
}
