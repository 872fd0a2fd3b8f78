package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Clients;
import dev.sololog.system.bench.report.Figure;
import java.util.List;
import java.util.Map;

/** From subscribing to the first record, for a broker's first group. */
final class JoinRow implements Row {
    private static final String TOPIC = "join";

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        join(lab); // Or whichever broker comes first would be charged for loading the client's classes.

        return List.of(Figure.millis("subscribe to first record", (double) join(lab)));
    }

    private static long join(Lab lab) {
        Subject broker = lab.fresh(Durability.DEFAULT);
        broker.timeStart(TOPIC);
        try (var consumer = Clients.consumer(broker.process().bootstrap(), Map.of("group.id", "first"))) {
            long startNanos = System.nanoTime();
            consumer.subscribe(List.of(TOPIC));
            int records = Clients.next(consumer).count();
            long nanos = System.nanoTime() - startNanos;
            if (records != 1) {
                throw new IllegalStateException("One record was written, but the group read " + records);
            }
            return nanos;
        }
    }
}
