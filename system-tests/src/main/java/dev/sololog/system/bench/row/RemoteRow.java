package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.BucketServer;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.LiveTraffic;
import dev.sololog.system.bench.load.LoneWriter;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** {@code log.durability=remote}, with a store that takes 30 ms for a PUT. */
final class RemoteRow implements Row {
    private static final String TOPIC = "remote";
    private static final Duration PUT_TIME = Duration.ofMillis(30);
    private static final Shape BULK = new Shape(16, 16, 64, 1000, Shape.ACKS_ALL);

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.fresh(Durability.DEFAULT);
        try (BucketServer bucket = lab.bucket(PUT_TIME)) {
            broker.process().set(bucket.settings());
            broker.process().set("log.durability=remote");
            broker.process().start();
            broker.create(TOPIC, BULK.partitions());
            Figure rate = bulk(broker, lab.plan());
            broker.create("live", 1);
            try (LiveTraffic traffic = new LiveTraffic(broker.process().bootstrap(), "live", "1")) {
                traffic.warmUp(lab.plan().time());
                try (LoneWriter writer = new LoneWriter(broker.process().address(), TOPIC, PUT_TIME.multipliedBy(2))) {
                    double readNanos = (double) traffic.run(lab.plan().time()).getValueAtPercentile(50);
                    return List.of(
                            rate,
                            Figure.millis("acknowledgement, p50", (double)
                                    writer.stop().getValueAtPercentile(50)),
                            Figure.millis("to a consumer, p50", readNanos));
                }
            }
        } finally {
            lab.clear();
        }
    }

    private static Figure bulk(Subject broker, Plan plan) throws IOException {
        try (RawProducer producer = new RawProducer(broker.process().address(), TOPIC, BULK)) {
            producer.run(plan.time(), plan.phaseBytes() / 4);
            Meter meter = broker.meter();
            long records = producer.run(plan.time(), plan.phaseBytes() / 4) * BULK.records();
            Figure rate = meter.read().rate("acknowledged", records * BULK.valueBytes() / 1e6, "MB");
            broker.checkCount(TOPIC, BULK.partitions(), producer.acknowledged() * BULK.records());
            return rate;
        }
    }
}
