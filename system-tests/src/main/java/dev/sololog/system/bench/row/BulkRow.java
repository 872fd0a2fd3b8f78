package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.List;

/** The cost of a byte. The page cache can outrun the disk, so a second figure also counts the time to sync it all. */
final class BulkRow implements Row {
    static final String FIGURE = "acknowledged";

    private static final String TOPIC = "bulk";
    private static final Shape SHAPE = Shape.BULK;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.RELAXED).warmUp();
        write(broker, lab.plan());
        return write(broker, lab.plan());
    }

    private static List<Figure> write(Subject broker, Plan plan) throws Exception {
        broker.create(TOPIC, SHAPE.partitions());
        List<Figure> figures;
        try (RawProducer producer = new RawProducer(broker.process().address(), TOPIC, SHAPE)) {
            Meter meter = broker.meter();
            long records = producer.run(plan.time(), plan.phaseBytes()) * SHAPE.records();
            double megabytes = records * SHAPE.valueBytes() / 1e6;
            Figure acknowledged = meter.read().rate(FIGURE, megabytes, "MB");
            broker.flush();
            figures = List.of(
                    acknowledged, Figure.rate("with a final sync", meter.read().perSecond(megabytes), "MB/s"));
            broker.checkCount(TOPIC, SHAPE.partitions(), records);
        }
        broker.delete(TOPIC);
        return figures;
    }
}
