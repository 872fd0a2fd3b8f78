package dev.sololog.system.clients;

import static dev.sololog.system.clients.Programs.kcat;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.system.SolologProcess;
import dev.sololog.system.Wait;
import dev.sololog.system.clients.Programs.Python;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compaction leaves every kind of gap in snappy batches, and no client may stall in one. */
@Tag("system")
class CompactedLogIT {
    private static final String VALUE = "v".repeat(60);

    /**
     * One batch each; a capital is a tombstone. They lose, in turn: head and tail; everything; the middle; nothing; and
     * everything at the very end of the log.
     */
    private static final List<String> BATCHES = List.of("xay", "xy", "bxc", "xd", "YZ");

    @Test
    void everyClientReachesTheEndFromEveryOffset(@TempDir Path folder) {
        try (SolologProcess broker = SolologProcess.started(
                folder,
                "log.cleanup.policy=compact",
                "log.cleaner.backoff.ms=50",
                "log.cleaner.max.compaction.lag.ms=1",
                "log.cleaner.delete.retention.ms=1")) {
            BATCHES.forEach(keys -> send(broker, keys));
            List<String> expected = fromEachOffset(12, 1, 5, 7, 8, 9);
            Wait.until("compaction", () -> read(broker, 0).equals(expected.get(0)));
            assertThat(firstBatch(broker)).contains("lastOffset: 2 count: 1 ", "compresscodec: snappy");

            assertThat(IntStream.range(0, 12).mapToObj(start -> read(broker, start)))
                    .containsExactlyElementsOf(expected);
            assertThat(readWith(Python.CONDA, broker)).isEqualTo(expected);

            // kafka-python 2.0.2 throws IndexError if a fetch holds nothing but an emptied batch.
            send(broker, "e");
            assertThat(readWith(Python.DEBIAN, broker)).isEqualTo(fromEachOffset(13, 1, 5, 7, 8, 9, 12));
        }
    }

    private static void send(SolologProcess broker, String keys) {
        kcat(broker, "-P", "-t", "t", "-z", "snappy", "-K", ":", "-Z")
                .with("-X", "batch.num.messages=" + keys.length(), "-X", "linger.ms=60000")
                .stdin(Stream.of(keys.split(""))
                        .map(key -> key.toLowerCase(Locale.ROOT) + ":" + (key.matches("[A-Z]") ? "" : VALUE) + "\n")
                        .collect(joining()))
                .run()
                .succeeded();
    }

    /** What a reader prints, for each offset below the end that it starts at. */
    private static List<String> fromEachOffset(int end, int... survivors) {
        return IntStream.range(0, end)
                .mapToObj(start -> IntStream.of(survivors)
                        .filter(offset -> offset >= start)
                        .mapToObj(offset -> offset + "=" + VALUE + ";")
                        .collect(joining()))
                .toList();
    }

    private static List<String> readWith(Python python, SolologProcess broker) {
        return python.script("read_from_each_offset.py")
                .with(broker.bootstrap(), "t")
                .run()
                .succeeded()
                .lines();
    }

    private static String read(SolologProcess broker, int start) {
        return kcat(broker, "-C", "-t", "t", "-e", "-o", Integer.toString(start), "-f", "%o=%s;")
                .with("-X", "fetch.wait.max.ms=10")
                .run()
                .succeeded()
                .stdout();
    }

    private static String firstBatch(SolologProcess broker) {
        Path segment = broker.dataFolder().resolve("t-0/00000000000000000000.log");
        return broker.tool("kafka-dump-log.sh", "--files", segment.toString())
                .run()
                .succeeded()
                .lines()
                .get(2);
    }
}
