package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.time.Duration;
import java.util.List;

/** From launch on an empty folder to the first acknowledged record. Kafka's format step is not counted. */
final class StartRow implements Row {
    private static final int STARTS = 3;
    private static final Duration SETTLING = Duration.ofSeconds(1);

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        int starts = lab.plan().scaled(STARTS);
        double[] nanos = new double[starts];
        double[] residentMb = new double[starts];
        for (int i = 0; i < starts; i++) {
            Subject broker = lab.fresh(Durability.DEFAULT);
            nanos[i] = broker.timeStart();
            residentMb[i] = broker.meter().readAfter(SETTLING).residentMb();
        }
        return List.of(
                Figure.millis("launch to first record", Numbers.median(nanos)),
                Figure.amount("memory a second later", Numbers.median(residentMb), "MB"));
    }
}
