package dev.sololog.tools.perf;

import dev.sololog.tools.cli.Table;
import dev.sololog.tools.cli.Terminal;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** {@code --print-metrics}. */
final class ClientMetrics {
    private ClientMetrics() {}

    static void print(Terminal terminal, Map<MetricName, ? extends Metric> metrics) {
        Map<String, Object> byName = new TreeMap<>();
        metrics.forEach((name, metric) ->
                byName.put(name.group() + ":" + name.name() + ":" + name.tags(), metric.metricValue()));
        Table table = new Table().afterBlankLine().columns("Metric Name", "Value");
        byName.forEach((name, value) -> table.add(
                name, ": " + (value instanceof Double number ? String.format(Locale.ROOT, "%.3f", number) : value)));
        terminal.out().print(table.text());
    }
}
