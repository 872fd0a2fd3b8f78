package dev.sololog.tools.perf;

import dev.sololog.tools.cli.Table;
import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.client.ClientTool;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import picocli.CommandLine.Option;

/** A command that moves a number of records and reports how fast. */
abstract class PerfTool extends ClientTool {
    @Option(names = "--num-records", required = true, paramLabel = "N", description = "How many records.")
    long records;

    @Option(
            names = "--reporting-interval",
            paramLabel = "MS",
            description = "Print figures this often (default: 5000).")
    long reportingMs = 5000;

    @Option(names = "--print-metrics", description = "Print the client's metrics at the end.")
    boolean printMetrics;

    abstract void test(Terminal terminal) throws IOException;

    @Override
    protected final void talk(Terminal terminal) throws IOException {
        require(records > 0 && reportingMs > 0, "--num-records and --reporting-interval must be above 0.");
        test(terminal);
    }

    void printMetricsIfAsked(Terminal terminal, Map<MetricName, ? extends Metric> metrics) {
        if (!printMetrics) {
            return;
        }
        Map<String, Object> byName = new TreeMap<>();
        metrics.forEach((name, metric) ->
                byName.put(name.group() + ":" + name.name() + ":" + name.tags(), metric.metricValue()));
        Table table = new Table().afterBlankLine().columns("Metric Name", "Value");
        byName.forEach((name, value) -> table.add(
                name, ": " + (value instanceof Double number ? String.format(Locale.ROOT, "%.3f", number) : value)));
        terminal.out().print(table.text());
    }
}
