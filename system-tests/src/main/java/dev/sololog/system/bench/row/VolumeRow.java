package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Memory and restart time with some data stored, and with ten times as much. */
final class VolumeRow implements Row {
    private static final String TOPIC = "volume";
    private static final Shape SHAPE = Shape.BULK;
    /** Small, so that the number of segments grows tenfold too. */
    private static final Map<String, String> SETTINGS = Map.of("segment.bytes", Integer.toString(16 << 20));

    private static final Duration SETTLING = Duration.ofSeconds(1);
    private static final int RESTARTS = 5;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.fresh(Durability.DEFAULT);
        broker.timeStart();
        broker.create(TOPIC, SHAPE.partitions(), SETTINGS);
        List<Figure> figures = new ArrayList<>();
        long records = 0;
        long bytes = 0;
        for (long size : new long[] {lab.plan().scaled(Plan.GB), lab.plan().scaled(10 * Plan.GB)}) {
            records += broker.fill(TOPIC, SHAPE, size - bytes);
            bytes = size;
            String name = Numbers.text((double) size / Plan.GB) + " GB: ";
            // What a crash leaves to recover follows the last writes, so each size gets the same.
            broker.stop();
            broker.process().start();
            double[] nanos = new double[RESTARTS];
            for (int i = 0; i < RESTARTS; i++) {
                broker.writeToEach(TOPIC, SHAPE.partitions());
                broker.process().kill();
                nanos[i] = broker.timeStart(TOPIC);
                records += SHAPE.partitions() + 1;
            }
            figures.add(Figure.millis(name + "kill -9 to first record", Numbers.median(nanos)));
            figures.add(memory(name + "memory a second later", broker));
            broker.checkCount(TOPIC, SHAPE.partitions(), records);
            figures.add(memory(name + "memory after reading it all", broker));
        }
        return figures;
    }

    private static Figure memory(String name, Subject broker) throws IOException {
        return Figure.amount(name, broker.meter().readAfter(SETTLING).residentMb(), "MB");
    }
}
