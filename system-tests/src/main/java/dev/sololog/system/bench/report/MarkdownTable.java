package dev.sololog.system.bench.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The results as a Markdown table, padded so that it also reads well in a terminal. */
public final class MarkdownTable {
    private static final List<String> HEADINGS = List.of(
            "row",
            "figure",
            "Sololog",
            "Kafka",
            "times better",
            "CPU µs, Sololog / Kafka",
            "resident MB, Sololog / Kafka");

    private static final List<String> LIMIT_HEADINGS =
            List.of("row", "unit", "Sololog", "the bare server", "our share", "CPU µs, Sololog / bare");

    private MarkdownTable() {}

    public static String of(Results results) {
        List<List<String>> table = new ArrayList<>(List.of(HEADINGS, Collections.nCopies(HEADINGS.size(), "---")));
        String row = "";
        for (Results.Line line : results.lines()) {
            Cost cost = line.form().cost();
            table.add(List.of(
                    line.row().equals(row) ? "" : line.row(),
                    line.form().name() + ", " + line.form().unit(),
                    value(line.sololog()),
                    value(line.kafka()),
                    line.isCompared() ? Numbers.text(line.ratio()) + "×" : "",
                    cost == null ? "" : both(line, Cost::cpuMicrosPerUnit) + " per " + cost.unitOfWork(),
                    cost == null ? "" : both(line, Cost::residentMb)));
            row = line.row();
        }
        return padded(table) + limits(results);
    }

    /** A second table, if the bare server ran. */
    private static String limits(Results results) {
        List<List<String>> table =
                new ArrayList<>(List.of(LIMIT_HEADINGS, Collections.nCopies(LIMIT_HEADINGS.size(), "---")));
        for (Results.Line line : results.lines()) {
            if (!line.bare().isEmpty()) {
                table.add(List.of(
                        line.row(),
                        line.form().unit(),
                        value(line.sololog()),
                        value(line.bare()),
                        line.sololog().isEmpty()
                                ? ""
                                : Numbers.text(Results.median(line.sololog(), Figure::value)
                                        / Results.median(line.bare(), Figure::value)),
                        cost(line.sololog(), Cost::cpuMicrosPerUnit) + " / "
                                + cost(line.bare(), Cost::cpuMicrosPerUnit)));
            }
        }
        return table.size() > 2 ? "\n" + padded(table) : "";
    }

    /** The median, and the spread if there was more than one run. */
    private static String value(List<Figure> runs) {
        if (runs.isEmpty()) {
            return "–";
        }
        var spread = runs.stream().mapToDouble(Figure::value).summaryStatistics();
        String median = Numbers.text(Results.median(runs, Figure::value));
        return runs.size() == 1
                ? median
                : median + " (" + Numbers.text(spread.getMin()) + "–" + Numbers.text(spread.getMax()) + ")";
    }

    private static String both(Results.Line line, ToDoubleFunction<Cost> part) {
        return cost(line.sololog(), part) + " / " + cost(line.kafka(), part);
    }

    private static String cost(List<Figure> runs, ToDoubleFunction<Cost> part) {
        return runs.isEmpty()
                ? "–"
                : Numbers.text(Results.median(runs, run -> part.applyAsDouble(requireNonNull(run.cost()))));
    }

    private static String padded(List<List<String>> table) {
        int[] widths = IntStream.range(0, table.get(0).size())
                .map(column -> table.stream()
                        .mapToInt(cells -> cells.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> cells : table) {
            for (int column = 0; column < widths.length; column++) {
                String cell = cells.get(column);
                text.append("| ").append(cell).append(" ".repeat(widths[column] - cell.length() + 1));
            }
            text.append("|\n");
        }
        return text.toString();
    }
}
