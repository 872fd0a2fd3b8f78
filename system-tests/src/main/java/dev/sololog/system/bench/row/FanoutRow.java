package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Follower;
import dev.sololog.system.bench.load.LoneWriter;
import dev.sololog.system.bench.report.Cost;
import dev.sololog.system.bench.report.Figure;
import java.time.Duration;
import java.util.List;

/** What it costs to hand each record to many readers that wait for it. */
final class FanoutRow implements Row {
    private static final String TOPIC = "fanout";
    private static final int READERS = 100;
    private static final Duration MAX_PAUSE = Duration.ofMillis(10);

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.DEFAULT).warmUp();
        broker.create(TOPIC, 1);
        Cost cost;
        try (var readers = Follower.crowd(broker.process().address(), TOPIC, READERS);
                LoneWriter writer = new LoneWriter(broker.process().address(), TOPIC, MAX_PAUSE)) {
            readers.run(lab.plan().time());
            Meter meter = broker.meter();
            long replies = readers.run(lab.plan().time());
            cost = meter.read().per((double) replies, "reply");
            broker.checkCount(TOPIC, 1, writer.stop().getTotalCount());
        }
        broker.delete(TOPIC);
        return List.of(Figure.amount(READERS + " readers, CPU for a reply", cost.cpuMicrosPerUnit(), "µs"));
    }
}
