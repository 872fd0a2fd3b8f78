package dev.sololog.system.bench.row;

import dev.sololog.system.Command;
import dev.sololog.system.Folders;
import dev.sololog.system.Ports;
import dev.sololog.system.Running;
import dev.sololog.system.bench.lab.BareServer;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Gives the {@link BareServer} the load of another row, with the same warm-up, and reports under that row's figure. */
record BareRow(String figure, Shape shape) implements Row {
    private static final String TOPIC = "bare";

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Path folder = lab.unusedFolder();
        Plan plan = lab.plan();
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free());
        try (Running server = Command.java(
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-Dio.netty.leakDetection.level=disabled",
                        "-cp",
                        System.getProperty("java.class.path"))
                .with(BareServer.class.getName(), folder.toString(), Integer.toString(address.getPort()))
                .start()) {
            server.awaitOutput("Ready");
            try (RawProducer producer = new RawProducer(address, TOPIC, shape)) {
                producer.run(plan.time().multipliedBy(2), plan.phaseBytes());

                empty(folder);
                Meter meter = new Meter(server.pid());
                long requests = producer.run(plan.time(), plan.phaseBytes());
                Meter.Measurement reading = meter.read();
                checkStored(folder, requests);
                return List.of(
                        shape.records() == 1
                                ? reading.rate(figure, (double) requests, "request")
                                : reading.rate(figure, requests * shape.records() * shape.valueBytes() / 1e6, "MB"));
            }
        } finally {
            Folders.delete(folder);
        }
    }

    /** Frees the warm-up's page cache, as the deletion of its topic does in a broker's row. */
    private static void empty(Path folder) throws IOException {
        for (Path file : Folders.files(folder)) {
            Files.write(file, new byte[0]);
        }
    }

    private void checkStored(Path folder, long requests) {
        long stored = Folders.files(folder).stream()
                .map(Path::toFile)
                .mapToLong(File::length)
                .sum();
        if (stored != requests * Batches.of(shape.records(), shape.valueBytes()).sizeInBytes()) {
            throw new IllegalStateException(
                    requests + " requests were acknowledged, but the files hold " + stored + " bytes");
        }
    }
}
