package dev.sololog.tools.consume;

import static java.util.Objects.requireNonNull;

import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.cli.ToolException;
import dev.sololog.tools.client.Connection;
import dev.sololog.tools.client.TopicPattern;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.internals.Topic;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what to read and where to start. */
final class Source {
    @Option(names = "--topic", paramLabel = "NAME", description = "The topic to read.")
    @Nullable
    String topic;

    @Option(names = "--include", paramLabel = "REGEX", description = "Read every topic that matches.")
    @Nullable
    String include;

    @Option(names = "--group", paramLabel = "ID", description = "Share the work and keep offsets in this group.")
    @Nullable
    String group;

    @Option(names = "--from-beginning", description = "Start at the oldest record, unless the group has an offset.")
    boolean fromBeginning;

    @Option(names = "--until-end", description = "Read what is there now, from the beginning, and exit.")
    boolean untilEnd;

    @Option(names = "--partition", paramLabel = "N", description = "Read this partition alone.")
    @Nullable
    Integer partition;

    @Option(names = "--offset", paramLabel = "N|earliest|latest", description = "Where to start in --partition.")
    @Nullable
    String offset;

    @Option(
            names = "--isolation-level",
            paramLabel = "LEVEL",
            description = "read_uncommitted (default) or read_committed.")
    @Nullable
    String isolationLevel;

    private boolean joinsGroup;
    private boolean startsAtEnd;

    void configure(Connection connection) {
        String configuredGroup = connection.get("group.id");
        String reset = connection.get("auto.offset.reset");
        check(configuredGroup, reset);
        boolean named = group != null || configuredGroup != null;
        joinsGroup = partition == null && (named || !untilEnd);
        startsAtEnd = !named && !fromBeginning && !untilEnd && offset == null && reset == null;
        connection.set("group.id", group);
        connection.set("isolation.level", isolationLevel);
        connection.setDefault("client.id", "console-consumer");
        // An offset that has been deleted starts at the oldest one left.
        boolean earliest = fromBeginning || untilEnd || (offset != null && !offset.equalsIgnoreCase("latest"));
        connection.setDefault("auto.offset.reset", earliest ? "earliest" : "latest");
        if (!named) {
            connection.setDefault("enable.auto.commit", false);
        }
        if (!named && joinsGroup) {
            connection.set(
                    "group.id",
                    "console-consumer-" + ThreadLocalRandom.current().nextInt(1_000_000_000));
        }
    }

    private void check(@Nullable String configuredGroup, @Nullable String reset) {
        if ((topic == null) == (include == null)) {
            throw new ToolException("Give either --topic or --include.");
        } else if (partition != null && (topic == null || group != null)) {
            throw new ToolException("--partition needs --topic, and cannot go with --group.");
        } else if (offset != null && (partition == null || fromBeginning)) {
            throw new ToolException("--offset needs --partition, and cannot go with --from-beginning.");
        } else if (offset != null && !offset.matches("(?i)earliest|latest|\\d{1,18}")) {
            throw new ToolException("--offset takes earliest, latest or a number from 0, not '" + offset + "'.");
        } else if (fromBeginning && reset != null && !reset.equals("earliest")) {
            throw new ToolException("--from-beginning contradicts auto.offset.reset=" + reset + ".");
        } else if (group != null && configuredGroup != null && !group.equals(configuredGroup)) {
            throw new ToolException("--group " + group + " contradicts group.id=" + configuredGroup + ".");
        }
    }

    /** True when no option says where to start, so that older records go unseen. */
    boolean startsAtEnd() {
        return startsAtEnd;
    }

    /** The partitions to read that exist now. */
    List<TopicPartition> find(Consumer<?, ?> consumer, Terminal terminal, Duration patience) {
        Predicate<String> wanted = include == null ? name -> name.equals(topic) : userTopics(include);
        List<TopicPartition> found = consumer.listTopics(patience).values().stream()
                .flatMap(List::stream)
                .filter(info -> wanted.test(info.topic()))
                .map(info -> new TopicPartition(info.topic(), info.partition()))
                .toList();
        if (found.isEmpty()) {
            String absence =
                    topic == null ? "No topic matches '" + include + "'" : "Topic '" + topic + "' does not exist";
            if (untilEnd || partition != null) {
                throw new ToolException(absence + ".");
            }
            terminal.warn(absence + " yet; waiting for records.");
        }
        if (partition == null) {
            return found;
        } else if (partition < 0 || partition >= found.size()) {
            throw new ToolException("Topic '" + topic + "' has partitions 0 to " + (found.size() - 1) + " only.");
        }
        return List.of(new TopicPartition(topic, partition));
    }

    /** A subscription by pattern leaves out the internal topics; so does this. */
    private static Predicate<String> userTopics(String include) {
        return TopicPattern.compile(include).asMatchPredicate().and(name -> !Topic.isInternal(name));
    }

    /** Subscribes or assigns; {@code listener} hears of the partitions either way. */
    void open(Consumer<?, ?> consumer, List<TopicPartition> found, ConsumerRebalanceListener listener) {
        if (!joinsGroup) {
            consumer.assign(found);
            if (offset != null) {
                seek(consumer, found.get(0), offset);
            }
            listener.onPartitionsAssigned(found);
        } else if (include != null) {
            consumer.subscribe(TopicPattern.compile(include), listener);
        } else {
            consumer.subscribe(List.of(requireNonNull(topic)), listener);
        }
    }

    private static void seek(Consumer<?, ?> consumer, TopicPartition partition, String offset) {
        List<TopicPartition> one = List.of(partition);
        if (offset.equalsIgnoreCase("earliest")) {
            consumer.seekToBeginning(one);
        } else if (offset.equalsIgnoreCase("latest")) {
            consumer.seekToEnd(one);
        } else {
            long end = consumer.endOffsets(one).getOrDefault(partition, 0L);
            if (Long.parseLong(offset) > end) {
                throw new ToolException(
                        "--offset " + offset + " is past the end of " + partition + ", which is " + end + ".");
            }
            consumer.seek(partition, Long.parseLong(offset));
        }
    }
}
