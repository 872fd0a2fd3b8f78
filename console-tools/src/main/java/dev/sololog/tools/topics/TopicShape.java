package dev.sololog.tools.topics;

import static java.util.Objects.requireNonNull;

import dev.sololog.tools.cli.KeyValues;
import dev.sololog.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a topic its partitions and settings. */
final class TopicShape {
    @Option(names = "--partitions", paramLabel = "N", description = "The number of partitions.")
    @Nullable
    Integer partitions;

    @Option(names = "--config", paramLabel = "KEY=VALUE", description = "With --create, a topic setting.")
    List<String> configs = new ArrayList<>();

    @Option(names = "--replication-factor", paramLabel = "N", description = "Accepted; one node keeps one replica.")
    @Nullable
    Short replicationFactor;

    @Option(names = "--replica-assignment", paramLabel = "IDS", description = "Each partition's brokers, as 0,0,0.")
    @Nullable
    String assignment;

    NewTopic newTopic(String name) {
        if ((partitions != null && partitions < 1) || (replicationFactor != null && replicationFactor < 1)) {
            throw new ToolException("--partitions and --replication-factor must be at least 1.");
        }
        if (assignment == null) {
            return new NewTopic(name, Optional.ofNullable(partitions), Optional.ofNullable(replicationFactor))
                    .configs(KeyValues.parseLists(configs));
        }
        if (partitions != null || replicationFactor != null) {
            throw new ToolException("--replica-assignment takes the place of --partitions and --replication-factor.");
        }
        Map<Integer, List<Integer>> replicas = new TreeMap<>();
        replicas(assignment).forEach(brokers -> replicas.put(replicas.size(), brokers));
        return new NewTopic(name, replicas).configs(KeyValues.parseLists(configs));
    }

    NewPartitions growth(int partitionsNow) {
        int total = requireNonNull(partitions);
        return assignment == null
                ? NewPartitions.increaseTo(total)
                : NewPartitions.increaseTo(
                        total, replicas(assignment).skip(partitionsNow).toList());
    }

    private static Stream<List<Integer>> replicas(String assignment) {
        String bare = assignment.replace(" ", "");
        if (!bare.matches("\\d{1,9}([:,]\\d{1,9})*+")) {
            throw new ToolException("--replica-assignment takes broker ids, as 0,0,0 for three partitions.");
        }
        return Stream.of(bare.split(",", -1))
                .map(brokers ->
                        Stream.of(brokers.split(":", -1)).map(Integer::valueOf).toList());
    }
}
