package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.LiveTraffic;
import dev.sololog.system.bench.report.Cost;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.util.List;
import org.HdrHistogram.Histogram;

/** From the official producer to the official consumer, on a broker with nothing else to do. */
record LatencyRow(Durability durability, String acks) implements Row {
    private static final String TOPIC = "latency";

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(durability).warmUp();
        broker.create(TOPIC, 1);
        List<Figure> figures;
        try (LiveTraffic traffic = new LiveTraffic(broker.process().bootstrap(), TOPIC, acks)) {
            traffic.warmUp(lab.plan().time());
            Meter meter = broker.meter();
            figures = percentiles(traffic.run(lab.plan().time()), meter);
        }
        broker.delete(TOPIC);
        return figures;
    }

    static List<Figure> percentiles(Histogram nanos, Meter meter) throws IOException {
        Cost cost = meter.read().per((double) nanos.getTotalCount(), "record");
        return List.of(
                Figure.millis("p50", (double) nanos.getValueAtPercentile(50)).at(cost),
                Figure.millis("p99", (double) nanos.getValueAtPercentile(99)),
                Figure.millis("p99.9", (double) nanos.getValueAtPercentile(99.9)));
    }
}
