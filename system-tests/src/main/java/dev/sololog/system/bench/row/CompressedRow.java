package dev.sololog.system.bench.row;

import dev.sololog.protocol.record.Compression;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.List;

/** Batches of JSON events, which a broker must decompress to check. */
record CompressedRow(Compression codec) implements Row {
    private static final String TOPIC = "compressed";
    private static final Shape SHAPE = new Shape(4, 8, 100, 150, 1);

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.RELAXED).warmUp();
        Plan plan = lab.plan();
        broker.create(TOPIC, SHAPE.partitions());
        Figure figure;
        try (RawProducer producer =
                new RawProducer(broker.process().address(), TOPIC, SHAPE, Batches.json(SHAPE.records(), codec))) {
            producer.run(plan.time(), plan.phaseBytes());
            broker.flush();
            Meter meter = broker.meter();
            long requests = producer.run(plan.time(), plan.phaseBytes());
            figure = meter.read().rate("100 JSON events a request", (double) requests, "request");
            broker.checkCount(TOPIC, SHAPE.partitions(), producer.acknowledged() * SHAPE.records());
        }
        broker.delete(TOPIC);
        return List.of(figure);
    }
}
