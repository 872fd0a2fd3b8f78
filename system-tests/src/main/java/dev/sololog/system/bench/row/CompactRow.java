package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.util.List;

/** From turning compaction on to a log with one record of each key. */
final class CompactRow implements Row {
    private static final int RECORDS = 10_000_000;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.DEFAULT);
        int records = lab.plan().scaled(RECORDS);
        DirtyLog log = DirtyLog.write(broker, records);
        Meter meter = broker.meter();
        log.startCompaction();
        Figure figure = log.awaitCompaction(meter).rate(Numbers.text(records) + " records", records, "record");
        broker.delete(DirtyLog.TOPIC);
        return List.of(figure);
    }
}
