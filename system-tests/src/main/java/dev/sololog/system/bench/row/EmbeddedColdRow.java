package dev.sololog.system.bench.row;

import dev.sololog.Sololog;
import dev.sololog.system.Checkout;
import dev.sololog.system.Command;
import dev.sololog.system.Folders;
import dev.sololog.system.bench.lab.Contender;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** The first {@code start()} in a new JVM, from the embedded jar. Kafka has no such call, so its launch stands in. */
public final class EmbeddedColdRow implements Row {
    private static final int STARTS = 3;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        double[] nanos = new double[lab.plan().scaled(STARTS)];
        for (int i = 0; i < nanos.length; i++) {
            nanos[i] = (double)
                    (lab.contender() == Contender.KAFKA
                            ? lab.fresh(Durability.DEFAULT).timeStart()
                            : timeStart(lab.unusedFolder()));
        }
        return List.of(Figure.millis("first start in a JVM", Numbers.median(nanos)));
    }

    private static long timeStart(Path folder) throws URISyntaxException {
        Path jar = Checkout.home()
                .resolve("broker-server/target/broker-server-"
                        + Sololog.class.getPackage().getImplementationVersion() + ".jar");
        Path ours = Path.of(FirstStart.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try {
            return Long.parseLong(
                    Command.java("-cp", jar + File.pathSeparator + ours, FirstStart.class.getName(), folder.toString())
                            .run()
                            .succeeded()
                            .stdout()
                            .strip());
        } finally {
            Folders.delete(folder);
        }
    }

    /** Does what a user's test would, and prints the nanoseconds that the start took. */
    public static final class FirstStart {
        private FirstStart() {}

        public static void main(String[] arguments) {
            long startNanos = System.nanoTime();
            Sololog broker = Sololog.builder()
                    .dataFolder(Path.of(arguments[0]))
                    .topic("first", 1)
                    .start();
            System.out.println(System.nanoTime() - startNanos);
            broker.close();
        }
    }
}
