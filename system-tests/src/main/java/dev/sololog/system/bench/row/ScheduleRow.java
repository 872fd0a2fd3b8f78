package dev.sololog.system.bench.row;

import dev.sololog.system.Wait;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.DelayedTraffic;
import dev.sololog.system.bench.load.RawClient;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Delayed delivery from a waiting room that also holds a great many records for another day. */
final class ScheduleRow implements Row {
    private static final String ROOM = "room";
    private static final String TARGET = "due";
    private static final int PARTITIONS = 4;
    private static final int PENDING = 1_000_000;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.fresh(Durability.DEFAULT);
        broker.process().addJvmOptions("-Xmx256m");
        broker.process().start();
        broker.create(TARGET, PARTITIONS);
        broker.create(ROOM, PARTITIONS, Map.of("schedule.target.topic", TARGET));
        int pending = lab.plan().scaled(PENDING);
        List<Figure> figures = new ArrayList<>();
        long delivered;
        try (DelayedTraffic traffic = new DelayedTraffic(broker.process().bootstrap(), ROOM, TARGET)) {
            traffic.sendForTomorrow(pending);
            traffic.run(lab.plan().time());
            Meter meter = broker.meter();
            figures.addAll(LatencyRow.percentiles(traffic.run(lab.plan().time()), meter));
            delivered = traffic.delivered();
        }
        figures.add(Figure.millis("restart, " + Numbers.text(pending) + " pending", (double) timeRestart(broker)));
        broker.checkCount(TARGET, PARTITIONS, delivered + 1);
        broker.checkCount(ROOM, PARTITIONS, pending + delivered + 1);
        lab.clear();
        return figures;
    }

    /** Until a record that is due at once has been delivered, which the broker does only when it knows all that wait. */
    private static long timeRestart(Subject broker) {
        long endOffset;
        try (RawClient client = broker.connect()) {
            endOffset = client.count(TARGET, 0, Long.MAX_VALUE);
        }
        long untilAcknowledgedNanos = broker.timeStart(ROOM);
        long acknowledgedNanos = System.nanoTime();
        try (RawClient client = broker.connect()) {
            Wait.until(
                    "the first delivery",
                    () -> client.fetch(TARGET, 0, endOffset, RawClient.FETCH_BYTES, batch -> {}) > endOffset);
        }
        return untilAcknowledgedNanos + System.nanoTime() - acknowledgedNanos;
    }
}
