package dev.sololog.system.bench.row;

import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Committer;
import dev.sololog.system.bench.report.Figure;
import java.util.List;
import java.util.stream.IntStream;

/** Groups that each commit one offset at a time. Sololog syncs and Kafka does not. */
record CommitsRow(Durability durability) implements Row {
    private static final String TOPIC = "committed";
    private static final int GROUPS = 32;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(durability).warmUp();
        broker.create(TOPIC, 1);
        List<Committer> groups = IntStream.range(0, GROUPS)
                .mapToObj(number -> new Committer("group-" + number, TOPIC))
                .toList();
        for (Committer group : groups) {
            broker.committed(group.group(), TOPIC); // Waits for Kafka to create and load the group's partition.
        }
        Figure figure;
        try (var crowd = Committer.crowd(broker.process().address(), groups)) {
            crowd.run(lab.plan().time());
            Meter meter = broker.meter();
            long commits = crowd.run(lab.plan().time());
            figure = meter.read().rate(GROUPS + " groups", (double) commits, "commit");
        }
        for (Committer group : groups) {
            if (broker.committed(group.group(), TOPIC) != group.offset()) {
                throw new IllegalStateException(group.group() + " does not have its last commit");
            }
        }
        broker.delete(TOPIC);
        return List.of(figure);
    }
}
