package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.PageCache;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.LiveTraffic;
import dev.sololog.system.bench.load.RawClient;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/**
 * The latency row, while another consumer reads old data from the disk and the cleaner compacts. The reader is paced to
 * take as long as the measurement, so that a broker which serves it faster is not given more to do.
 */
final class BacklogRow implements Row {
    private static final String OLD = "old";
    private static final String LIVE = "live";
    private static final long OLD_BYTES_PER_SECOND = 200_000_000;
    private static final int DIRTY_RECORDS = 5_000_000;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Plan plan = lab.plan();
        Subject broker = lab.shared(Durability.RELAXED);
        broker.create(OLD, 1);
        long oldBytes = plan.scaled(
                Math.min(Plan.PHASE_BYTES, OLD_BYTES_PER_SECOND * plan.time().toMillis() / 1000));
        long oldRecords = broker.fill(OLD, Shape.FILL, oldBytes);
        DirtyLog dirty = DirtyLog.write(broker, plan.scaled(DIRTY_RECORDS));
        age(broker);
        broker.warmUp().create(LIVE, 1);

        List<Figure> figures = new ArrayList<>();
        ExecutorService reader = Executors.newSingleThreadExecutor();
        try (LiveTraffic traffic = new LiveTraffic(broker.process().bootstrap(), LIVE, "1")) {
            traffic.warmUp(plan.time());
            Meter meter = broker.meter();
            dirty.startCompaction();
            Future<Figure> reading = reader.submit(() -> readOld(broker, oldRecords, plan.time()));
            figures.addAll(LatencyRow.percentiles(traffic.run(plan.time()), meter));
            figures.add(reading.get());
            dirty.awaitCompaction(meter);
        } finally {
            reader.shutdown();
        }
        broker.delete(OLD, LIVE, DirtyLog.TOPIC);
        return figures;
    }

    /** Old data is neither in the page cache nor fresh in the broker's mind. */
    private static void age(Subject broker) throws IOException {
        broker.stop();
        PageCache.evict(broker.partitionFolder(OLD));
        PageCache.evict(broker.partitionFolder(DirtyLog.TOPIC));
        broker.process().start();
        broker.awaitServed(OLD, 1);
    }

    private static Figure readOld(Subject broker, long records, Duration time) {
        try (RawClient client = broker.connect()) {
            LogScan scan = new LogScan(client, OLD, records);
            long startNanos = System.nanoTime();
            while (scan.offset() < records) {
                long dueNanos = startNanos + (long) (time.toNanos() * ((double) scan.offset() / records));
                LockSupport.parkNanos(dueNanos - System.nanoTime());
                scan.step();
            }
            return Figure.rate(
                    "old data read, paced", scan.megabytes() * 1e9 / (System.nanoTime() - startNanos), "MB/s");
        }
    }
}
