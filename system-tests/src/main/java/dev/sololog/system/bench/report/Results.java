package dev.sololog.system.bench.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The figures of all runs so far. One thread owns it. */
public final class Results {
    /** One figure of one row: each broker's runs of it. */
    record Line(String row, Figure form, List<Figure> sololog, List<Figure> kafka, List<Figure> bare) {
        boolean isCompared() {
            return !sololog.isEmpty() && !kafka.isEmpty();
        }

        /** How many times better Sololog's median is. */
        double ratio() {
            double ratio = median(sololog, Figure::value) / median(kafka, Figure::value);
            return form.higherIsBetter() ? ratio : 1 / ratio;
        }
    }

    private final Map<String, Map<String, Line>> rows = new LinkedHashMap<>();

    /** Rows are reported in this order, whatever the order in which they run. */
    public Results(List<String> rowNames) {
        rowNames.forEach(name -> rows.put(name, new LinkedHashMap<>()));
    }

    public void addSololog(String row, Figure figure) {
        line(row, figure).sololog().add(figure);
    }

    public void addKafka(String row, Figure figure) {
        line(row, figure).kafka().add(figure);
    }

    public void addBare(String row, Figure figure) {
        line(row, figure).bare().add(figure);
    }

    List<Line> lines() {
        return rows.values().stream().flatMap(row -> row.values().stream()).toList();
    }

    static <T> double median(List<T> runs, ToDoubleFunction<T> part) {
        return Numbers.median(runs.stream().mapToDouble(part).toArray());
    }

    private Line line(String row, Figure figure) {
        return requireNonNull(rows.get(row), row)
                .computeIfAbsent(
                        figure.name(),
                        name -> new Line(row, figure, new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
    }
}
