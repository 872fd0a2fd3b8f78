package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.List;
import java.util.Map;

/** The {@code durable-wide} and {@code client} rows with a backup to a folder on the same disk, and without. */
final class BackupRow implements Row {
    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        List<Figure> without = rates(lab, false);
        List<Figure> with = rates(lab, true);
        lab.clear();
        return List.of(
                with.get(0),
                share("durable-wide", with.get(0), without.get(0)),
                with.get(1),
                share("client", with.get(1), without.get(1)));
    }

    private static List<Figure> rates(Lab lab, boolean hasBackup) throws Exception {
        Subject broker = lab.fresh(Durability.DEFAULT);
        // With no retention the store holds little more than the broker does.
        broker.process()
                .set(
                        "log.segment.delete.delay.ms=500",
                        "backup.retention.ms=0",
                        "backup.url="
                                + (hasBackup
                                        ? "file://" + broker.process().folder().resolve("backup")
                                        : ""));
        broker.process().start();
        Figure requests =
                RequestRate.measure("64 partitions", broker.warmUp(), lab.plan(), Shape.durable(64), Map.of());
        ClientRow.write(broker, lab.plan());
        return List.of(requests, ClientRow.write(broker, lab.plan()));
    }

    private static Figure share(String row, Figure with, Figure without) {
        return Figure.rate(row + ", with over without", with.value() / without.value(), "times");
    }
}
