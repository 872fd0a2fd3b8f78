package dev.sololog.system.bench.row;

import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Command;
import dev.sololog.system.ProcessOutput;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.report.Figure;
import dev.sololog.system.bench.report.Numbers;
import java.util.List;
import java.util.stream.IntStream;

/** Each broker's own {@code kafka-topics.sh --list}, from launch to exit. */
final class ToolRow implements Row {
    private static final String TOPIC = "listed";
    private static final int RUNS = 3;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.DEFAULT);
        broker.create(TOPIC, 1);
        for (int run = 0; run < RUNS; run++) {
            list(broker.process());
        }
        lab.awaitLauncher();
        double[] nanos = IntStream.range(0, RUNS)
                .mapToDouble(run -> list(broker.process()))
                .toArray();
        broker.delete(TOPIC);
        return List.of(Figure.millis("topics --list", Numbers.median(nanos)));
    }

    private static long list(BrokerProcess broker) {
        Command command = broker.tool("kafka-topics.sh", "--bootstrap-server", broker.bootstrap(), "--list");
        long startNanos = System.nanoTime();
        ProcessOutput output = command.run().succeeded();
        long nanos = System.nanoTime() - startNanos;
        if (!output.lines().contains(TOPIC)) {
            throw new IllegalStateException("A topic is missing from the list: " + output);
        }
        return nanos;
    }
}
