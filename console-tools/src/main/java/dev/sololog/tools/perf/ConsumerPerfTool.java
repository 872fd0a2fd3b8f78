package dev.sololog.tools.perf;

import static java.util.Objects.requireNonNull;

import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.client.ClientTool;
import dev.sololog.tools.client.TopicPattern;
import dev.sololog.tools.client.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Reads records as fast as it can and reports throughput.",
        footer = "  sololog consumer-perf-test --topic load --num-records 1000000")
public final class ConsumerPerfTool extends ClientTool {
    private static final Duration POLL = Duration.ofMillis(100);

    @Option(names = "--topic", paramLabel = "NAME", description = "The topic to read.")
    @Nullable
    String topic;

    @Option(names = "--include", paramLabel = "REGEX", description = "Read every topic that matches.")
    @Nullable
    String include;

    @Option(names = "--num-records", required = true, paramLabel = "N", description = "How many records to read.")
    long records;

    @Option(names = "--group", paramLabel = "ID", description = "The group (default: a new one).")
    @Nullable
    String group;

    @Option(names = "--from-latest", description = "Start at the end, unless the group has an offset.")
    boolean fromLatest;

    @Option(names = "--fetch-size", paramLabel = "BYTES", description = "Sets max.partition.fetch.bytes.")
    @Nullable
    Integer fetchBytes;

    @Option(
            names = "--socket-buffer-size",
            paramLabel = "BYTES",
            description = "Sets receive.buffer.bytes (default: 2 MiB).")
    @Nullable
    Integer socketBufferBytes;

    @Option(
            names = "--timeout",
            arity = "0..1",
            fallbackValue = "10000",
            paramLabel = "MS",
            description = "Fail when no record has come for this long (default: 10000).")
    long idleTimeoutMs = 10_000;

    @Option(names = "--print-metrics", description = "Print the client's metrics at the end.")
    boolean printMetrics;

    @Mixin
    ReadReport report = new ReadReport();

    @Override
    protected void talk(Terminal terminal) {
        require((topic == null) != (include == null), "Give either --topic or --include.");
        require(records > 0, "--num-records must be above 0.");
        configure();
        try (Consumer<byte[], byte[]> consumer = connection.consumer(terminal)) {
            Set<String> topics = consumer.listTopics(connection.patience()).keySet();
            if (include != null) {
                consumer.subscribe(TopicPattern.compile(include), report);
            } else if (topics.contains(topic)) {
                consumer.subscribe(List.of(requireNonNull(topic)), report);
            } else {
                throw Topics.missing(requireNonNull(topic));
            }
            long read = measure(terminal, consumer);
            if (printMetrics) {
                ClientMetrics.print(terminal, consumer.metrics());
            }
            require(
                    read >= records,
                    "Only " + read + " of " + records + " records came before the --timeout of " + idleTimeoutMs
                            + " ms.");
        }
    }

    private void configure() {
        connection.set("group.id", group);
        if (connection.get("group.id") == null) {
            connection.set(
                    "group.id", "perf-consumer-" + ThreadLocalRandom.current().nextInt(1_000_000_000));
            connection.setDefault("enable.auto.commit", false);
        }
        connection.set("max.partition.fetch.bytes", fetchBytes);
        connection.set("receive.buffer.bytes", socketBufferBytes);
        connection.setDefault("receive.buffer.bytes", 2 << 20);
        connection.setDefault("auto.offset.reset", fromLatest ? "latest" : "earliest");
        connection.setDefault("client.id", "perf-consumer-client");
        // As in Kafka's tool, so that the figures compare.
        connection.setDefault("check.crcs", false);
    }

    private long measure(Terminal terminal, Consumer<byte[], byte[]> consumer) {
        report.start(terminal);
        long read = 0;
        long lastRecordNanos = System.nanoTime();
        while (read < records && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastRecordNanos) < idleTimeoutMs) {
            ConsumerRecords<byte[], byte[]> batch = consumer.poll(POLL);
            Map<TopicPartition, Long> surplus = new HashMap<>();
            for (ConsumerRecord<byte[], byte[]> record : batch) {
                if (read < records) {
                    read++;
                    report.count(Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize()));
                } else {
                    surplus.putIfAbsent(new TopicPartition(record.topic(), record.partition()), record.offset());
                }
            }
            surplus.forEach(consumer::seek);
            lastRecordNanos = batch.isEmpty() ? lastRecordNanos : System.nanoTime();
            report.printIfDue(terminal);
        }
        report.printTotals(terminal);
        return read;
    }
}
