package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Contender;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.List;
import java.util.Map;

/** Small requests that each broker syncs before it answers. */
record DurableRow(Shape shape, Durability durability) implements Row {
    static final String ONE_PARTITION = "synced, 1 partition";

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Map<String, String> synced = lab.contender() == Contender.KAFKA ? Map.of("flush.messages", "1") : Map.of();
        String name = shape.partitions() == 1 ? ONE_PARTITION : "synced, " + shape.partitions() + " partitions";
        return List.of(RequestRate.measure(name, lab.shared(durability).warmUp(), lab.plan(), shape, synced));
    }
}
