package dev.sololog.system.bench.row;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.Map;

/** The measurement that the rows which count requests share. */
final class RequestRate {
    private static final String TOPIC = "requests";

    private RequestRate() {}

    static Figure measure(String name, Subject broker, Plan plan, Shape shape, Map<String, String> topicSettings)
            throws Exception {
        return measure(name, broker, plan, shape, Batches.of(shape.records(), shape.valueBytes()), topicSettings);
    }

    static Figure measure(
            String name, Subject broker, Plan plan, Shape shape, RecordBatch batch, Map<String, String> topicSettings)
            throws Exception {
        broker.create(TOPIC, shape.partitions(), topicSettings);
        Figure figure;
        try (RawProducer producer = new RawProducer(broker.process().address(), TOPIC, shape, batch)) {
            producer.run(plan.time(), plan.phaseBytes());
            broker.flush();
            Meter meter = broker.meter();
            long requests = producer.run(plan.time(), plan.phaseBytes());
            figure = meter.read().rate(name, (double) requests, "request");
            broker.checkCount(TOPIC, shape.partitions(), producer.acknowledged() * shape.records());
        }
        broker.delete(TOPIC);
        return figure;
    }
}
