package dev.sololog.system.bench.row;

import dev.sololog.system.Checkout;
import dev.sololog.system.Command;
import dev.sololog.system.Folders;
import dev.sololog.system.bench.lab.Contender;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The first launch on a machine, which finds no class-data archive from an earlier one. */
final class ColdRow implements Row {
    private static final int STARTS = 3;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        try {
            double plainNanos = timeLaunch(lab, Checkout.home());
            List<Figure> figures = new ArrayList<>(List.of(Figure.millis("first launch to first record", plainNanos)));
            Path tarball = lab.plan().runtimeTarball();
            if (tarball != null) {
                double nanos = lab.contender() == Contender.KAFKA
                        ? plainNanos
                        : timeLaunch(lab, unpack(tarball, lab.scratch()));
                figures.add(Figure.millis("the same with our own runtime", nanos));
            }
            return figures;
        } finally {
            Folders.delete(lab.scratch());
        }
    }

    private static double timeLaunch(Lab lab, Path home) {
        double[] nanos = new double[lab.plan().scaled(STARTS)];
        for (int i = 0; i < nanos.length; i++) {
            Subject broker = lab.fresh(Durability.DEFAULT, home);
            broker.process()
                    .setVariable(
                            "XDG_CACHE_HOME",
                            lab.scratch().resolve("cache-" + i).toString());
            nanos[i] = (double) broker.timeStart();
            lab.clear();
            lab.awaitLauncher();
        }
        return Numbers.median(nanos);
    }

    private static Path unpack(Path tarball, Path scratch) throws IOException {
        Path home = Files.createDirectories(scratch.resolve("home"));
        Command.of("tar", "-xzf", tarball.toAbsolutePath().toString(), "--strip-components=1")
                .in(home)
                .run()
                .succeeded();
        return home;
    }
}
