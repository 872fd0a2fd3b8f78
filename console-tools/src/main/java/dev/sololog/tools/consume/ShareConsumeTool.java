package dev.sololog.tools.consume;

import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.client.ClientTool;
import dev.sololog.tools.client.ShareSubscription;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.common.MessageFormatter;
import org.apache.kafka.common.errors.WakeupException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Takes records from a topic as a member of a share group, and prints them.",
            "",
            "It has the formatter properties of 'sololog consume'. print.delivery shows the attempt."
        },
        footer = "  sololog share-consume --topic jobs --group workers --formatter-property print.delivery=true")
public final class ShareConsumeTool extends ClientTool {
    private static final long MIN_POLL_MS = 100;
    private static final long MAX_POLL_MS = 60_000;

    @Mixin
    ShareSubscription subscription = new ShareSubscription();

    @Option(names = "--max-messages", paramLabel = "N", description = "Exit after this many records.")
    long maxRecords = -1;

    @Option(names = "--timeout-ms", paramLabel = "MS", description = "Exit when no record has come for this long.")
    long idleTimeoutMs = -1;

    @Option(names = "--release", description = "Release each record, so that it is delivered again.")
    boolean release;

    @Option(names = "--reject", description = "Reject each record, so that it is not delivered again.")
    boolean reject;

    @Option(names = "--reject-message-on-error", description = "Reject a record that cannot be formatted, and go on.")
    boolean rejectOnError;

    @Mixin
    Formatters formatters = new Formatters();

    private boolean topicExists;
    private long count;

    @Override
    protected void talk(Terminal terminal) throws IOException {
        configure();
        topicExists = subscription.topicExists(connection);
        if (!topicExists) {
            terminal.warn("Topic '" + subscription.topic() + "' does not exist yet; waiting for records.");
        }
        try (StopSignal stop = new StopSignal();
                MessageFormatter formatter = formatters.create(terminal);
                ShareConsumer<byte[], byte[]> consumer = connection.shareConsumer(terminal)) {
            stop.wakes(terminal, consumer::wakeup);
            consumer.subscribe(List.of(subscription.topic()));
            try {
                read(consumer, formatter, terminal);
            } catch (WakeupException stopped) {
                terminal.prompt("\n");
            }
            terminal.note("Processed a total of " + count + " messages");
        }
    }

    private void configure() {
        require(!(release && reject), "Give either --release or --reject.");
        subscription.configure(connection, "console-share-consumer");
        connection.setDefault("client.id", "console-share-consumer");
        if (maxRecords >= 0 || idleTimeoutMs >= 0) {
            connection.setDefault("fetch.max.wait.ms", 50);
        }
        if (maxRecords >= 0) {
            // A record that is taken and not printed would lose one of its attempts.
            connection.setDefault("share.acquire.mode", "record_limit");
            connection.setDefault("max.poll.records", 1);
        }
    }

    private void read(ShareConsumer<byte[], byte[]> consumer, MessageFormatter formatter, Terminal terminal) {
        long lastActiveNanos = System.nanoTime();
        while (count != maxRecords) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(pollTime(lastActiveNanos));

            if (!records.isEmpty()) {
                print(consumer, records, formatter, terminal);
                lastActiveNanos = System.nanoTime();
            } else if (idleTimeoutMs >= 0 && millisSince(lastActiveNanos) >= idleTimeoutMs && hasFetched(consumer)) {
                return;
            }
        }
    }

    /** As long as possible: a poll that begins just as records arrive fetches more, and those may never be printed. */
    private Duration pollTime(long lastActiveNanos) {
        long leftMs = idleTimeoutMs < 0 ? MAX_POLL_MS : idleTimeoutMs - millisSince(lastActiveNanos);
        return Duration.ofMillis(Math.max(MIN_POLL_MS, Math.min(leftMs, MAX_POLL_MS)));
    }

    private static long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }

    /** A record is acknowledged only once it is written out. */
    private void print(
            ShareConsumer<byte[], byte[]> consumer,
            ConsumerRecords<byte[], byte[]> records,
            MessageFormatter formatter,
            Terminal terminal) {
        AcknowledgeType verdict =
                release ? AcknowledgeType.RELEASE : reject ? AcknowledgeType.REJECT : AcknowledgeType.ACCEPT;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (count == maxRecords) {
                consumer.acknowledge(record, AcknowledgeType.RELEASE);
                continue;
            }
            boolean isPrinted =
                    Formatters.write(formatter, record, terminal, rejectOnError ? null : "--reject-message-on-error");
            terminal.out().flush();
            consumer.acknowledge(record, isPrinted ? verdict : AcknowledgeType.REJECT);
            count++;
        }
        ShareSubscription.commit(consumer);
    }

    /** A slow start must not pass for an empty queue. */
    private boolean hasFetched(ShareConsumer<?, ?> consumer) {
        return count > 0
                || !topicExists
                || consumer.metrics().entrySet().stream()
                        .anyMatch(metric -> metric.getKey().name().equals("fetch-total")
                                && (double) metric.getValue().metricValue() > 0);
    }
}
