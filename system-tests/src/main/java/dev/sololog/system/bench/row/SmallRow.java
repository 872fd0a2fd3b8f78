package dev.sololog.system.bench.row;

import static java.util.Objects.requireNonNull;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.List;
import java.util.Map;

/** The cost of a request: one small record in each, and no sync. */
final class SmallRow implements Row {
    static final String FIGURE = "one record a request";

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.RELAXED).warmUp();
        Figure rate = RequestRate.measure(FIGURE, broker, lab.plan(), Shape.SMALL, Map.of());
        return List.of(
                rate,
                Figure.amount(
                        "memory under that load", requireNonNull(rate.cost()).residentMb(), "MB"));
    }
}
