package dev.sololog.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class PerfTest extends WithBroker {
    @Test
    void sendsAndReadsExactlyWhatWasAsked() {
        String topic = topic();
        List<String> sent = run(
                        "producer-perf-test --num-records 500 --record-size 100 --throughput -1 --warmup-records 100 --producer-props acks=1 linger.ms=0 --topic",
                        topic)
                .lines();
        assertThat(sent.get(0))
                .matches(
                        "500 records sent, [\\d.]+ records/sec \\([\\d.]+ MB/sec\\), [\\d.]+ ms avg latency, [\\d.]+ ms max latency, \\d+ ms 50th, \\d+ ms 95th, \\d+ ms 99th, \\d+ ms 99.9th\\.");
        assertThat(sent.get(1)).startsWith("400 steady state records sent");
        assertThat(readAll(topic).lines()).hasSize(500).allMatch(line -> line.matches("[A-Z]{100}"));

        List<String> read =
                run("consumer-perf-test --messages 300 --topic", topic).lines();
        assertThat(read.get(0)).startsWith("start.time, end.time, data.consumed.in.MB");
        assertThat(read.get(1).split(", ")).hasSize(10).contains("0.0286", "300");
        run("consumer-perf-test --num-records 501 --timeout 300 --topic", topic).fails("of 501 records");
    }

    @Test
    void theConsumerReadsOnlyWhatItsFlagsName() {
        String read = "consumer-perf-test --num-records 1 --timeout 1000 ";
        run(read + "--include absent.*").fails("No topic matches");
        run(read + "--from-latest --command-property auto.offset.reset=earliest --topic", topicHolding("old\n"))
                .fails("Only 0 of 1");
    }

    @Test
    void generatesKeysAndValues() throws IOException {
        String topic = topic();
        run(
                        "producer-perf-test --num-records 3 --payload-monotonic --key-distribution range --record-key-range 2 --throughput 1000 --topic",
                        topic)
                .ok();
        assertThat(run(
                                "producer-perf-test --num-records 1 --print-metrics --topic " + topic,
                                "--payload-file",
                                file("only\r\n"))
                        .ok())
                .contains("record-send-total");
        assertThat(readAll(topic, "--property", "print.key=true").lines())
                .containsExactly("0\t0", "1\t1", "0\t2", "null\tonly");
    }

    @Test
    void printsNoFiguresWhenRecordsAreLost() {
        String compacted = topic("--config", "cleanup.policy=compact");
        assertThat(run("producer-perf-test --num-records 5 --record-size 1 --topic", compacted)
                        .fails("not stored")
                        .out())
                .isEmpty();
    }
}
