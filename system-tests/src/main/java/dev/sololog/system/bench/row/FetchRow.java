package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.RawClient;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** One connection reads a log that is in the page cache, again and again. */
final class FetchRow implements Row {
    private static final String TOPIC = "fetch";

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.DEFAULT).warmUp();
        broker.create(TOPIC, 1);
        long records = broker.fill(TOPIC, Shape.FILL, lab.plan().scaled(Plan.GB / 2));
        broker.flush();
        broker.checkCount(TOPIC, 1, records);
        read(broker, records, lab.plan().time());
        Figure figure = read(broker, records, lab.plan().time());
        broker.delete(TOPIC);
        return List.of(figure);
    }

    private static Figure read(Subject broker, long records, Duration time) throws IOException {
        try (RawClient client = broker.connect()) {
            LogScan scan = new LogScan(client, TOPIC, records);
            Meter meter = broker.meter();
            do {
                scan.step();
            } while (!meter.hasRun(time));
            return meter.read().rate("from the page cache", scan.megabytes(), "MB");
        }
    }
}
