package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.report.Figure;
import java.util.List;

/** One kind of work, given in the same way to each broker. */
public interface Row {
    /** Throws if the broker refuses, loses or doubles anything. */
    List<Figure> measure(Lab lab) throws Exception;
}
