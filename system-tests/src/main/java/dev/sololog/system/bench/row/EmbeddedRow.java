package dev.sololog.system.bench.row;

import dev.sololog.Sololog;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.system.Folders;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawClient;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** In this JVM, once it is warm: from the start on an empty folder to the first record acknowledged with acks=all. */
final class EmbeddedRow implements Row {
    private static final int WARM_UP_STARTS = 100;
    private static final int STARTS = 50;
    private static final String TOPIC = "first";

    @Override
    public List<Figure> measure(Lab lab) {
        Path folder = lab.unusedFolder();
        for (int i = 0; i < lab.plan().scaled(WARM_UP_STARTS); i++) {
            timeStart(folder);
        }
        double[] nanos = new double[lab.plan().scaled(STARTS)];
        for (int i = 0; i < nanos.length; i++) {
            nanos[i] = (double) timeStart(folder);
        }
        return List.of(Figure.millis("start to first record", Numbers.median(nanos)));
    }

    private static long timeStart(Path folder) {
        RecordBatch record = Batches.of(1, 100);
        long startNanos = System.nanoTime();
        try (Sololog broker =
                        Sololog.builder().dataFolder(folder).topic(TOPIC, 1).start();
                RawClient client = connect(broker)) {
            client.lookUp(TOPIC);
            short error = client.tryProduce(TOPIC, 0, (short) Shape.ACKS_ALL, record);
            if (error != 0) {
                throw new IllegalStateException("The first record was refused with error " + error);
            }
            return System.nanoTime() - startNanos;
        } finally {
            Folders.delete(folder);
        }
    }

    private static RawClient connect(Sololog broker) {
        URI address = URI.create("tcp://" + broker.bootstrapServers());
        return new RawClient(new InetSocketAddress(address.getHost(), address.getPort()));
    }
}
