package dev.sololog.system.bench.report;

import org.jspecify.annotations.Nullable;

/** One measurement of one broker. */
public record Figure(
        String name,
        double value,
        String unit,
        boolean higherIsBetter,
        @Nullable Cost cost) {
    public static Figure rate(String name, double value, String unit) {
        return new Figure(name, value, unit, true, null);
    }

    /** Of time, memory or anything else of which less is better. */
    public static Figure amount(String name, double value, String unit) {
        return new Figure(name, value, unit, false, null);
    }

    public static Figure millis(String name, double nanos) {
        return amount(name, nanos / 1e6, "ms");
    }

    public Figure at(Cost cost) {
        return new Figure(name, value, unit, higherIsBetter, cost);
    }

    @Override
    public String toString() {
        String text = name + ": " + Numbers.text(value) + " " + unit;
        return cost == null
                ? text
                : "%s (CPU per %s: broker %s µs, load generator %s µs; %s MB resident)"
                        .formatted(
                                text,
                                cost.unitOfWork(),
                                Numbers.text(cost.cpuMicrosPerUnit()),
                                Numbers.text(cost.loadCpuMicrosPerUnit()),
                                Numbers.text(cost.residentMb()));
    }
}
