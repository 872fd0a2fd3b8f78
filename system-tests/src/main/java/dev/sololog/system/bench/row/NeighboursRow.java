package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.SlowSyncs;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.LoneWriter;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.util.List;
import org.HdrHistogram.Histogram;

/** How long a lone writer waits for a cloud disk that bulk writers keep busy. */
final class NeighboursRow implements Row {
    private static final String BUSY = "busy";
    private static final String LONE = "lone";
    private static final int PARTITIONS = 1000;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.CLOUD).warmUp();
        Shape shape = new Shape(4, lab.plan().scaled(PARTITIONS), 64, 1000, Shape.ACKS_ALL);
        broker.create(BUSY, shape.partitions());
        broker.create(LONE, 1);
        List<Figure> figures;
        try (RawProducer bulk = new RawProducer(broker.process().address(), BUSY, shape)) {
            beside(bulk, shape, broker, lab.plan());
            figures = beside(bulk, shape, broker, lab.plan());
            broker.checkCount(BUSY, shape.partitions(), bulk.acknowledged() * shape.records());
        }
        broker.delete(BUSY, LONE);
        return figures;
    }

    private static List<Figure> beside(RawProducer bulk, Shape shape, Subject broker, Plan plan) throws IOException {
        try (LoneWriter writer = new LoneWriter(broker.process().address(), LONE, SlowSyncs.TIME)) {
            Meter meter = broker.meter();
            long records = bulk.run(plan.time(), plan.phaseBytes()) * shape.records();
            Figure rate = meter.read().rate("the bulk writers", records * shape.valueBytes() / 1e6, "MB");
            Histogram nanos = writer.stop();
            return List.of(
                    Figure.millis("the lone writer, p50", (double) nanos.getValueAtPercentile(50)),
                    Figure.millis("the lone writer, p99", (double) nanos.getValueAtPercentile(99)),
                    rate);
        }
    }
}
