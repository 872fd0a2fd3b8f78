package dev.sololog.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OffsetsTest extends WithBroker {
    @Test
    void getsOffsetsByTimeAndRange() {
        String topic = topicHolding("a\nb\n");
        assertThat(run("get-offsets --topic", topic).lines()).containsExactly(topic + ":0:2");
        assertThat(run("get-offsets --time -2 --topic", topic).lines()).containsExactly(topic + ":0:0");
        assertThat(run("get-offsets --time 1 --output json --topic", topic).lines())
                .containsExactly("[{\"topic\":\"" + topic + "\",\"partition\":0,\"offset\":0}]");
        assertThat(run("get-offsets --time 99999999999999 --topic", topic).ok()).isEmpty();
        String wide = topic("--partitions", 12);
        assertThat(run("get-offsets --topic-partitions", wide + ":10-," + wide + ":1-3")
                        .lines())
                .containsExactly(wide + ":1:0", wide + ":2:0", wide + ":10:0", wide + ":11:0");
        run("get-offsets --topic absent").fails("No topic");
    }

    @Test
    void deletesRecordsAndFailsForABadPartition() throws IOException {
        String topic = topicHolding("a\nb\nc\n");
        Path cuts = file("""
                \uFEFF{"version": 1, "partitions": [
                  {"topic": "%s", "partition": 0, "offset": 2}, {"topic": "absent", "partition": 0, "offset": -1}]}
                """.formatted(topic));
        assertThat(run("delete-records", "--offset-json-file", cuts)
                        .fails("absent-0")
                        .out())
                .contains("partition: " + topic + "-0\tlow_watermark: 2\n", "partition: absent-0\terror: ");
        assertThat(readAll(topic, "--partition", 0, "--offset", 0).lines()).containsExactly("c");
    }

    @Test
    void refusesABadFileBeforeDeletingAnything() throws IOException {
        run("delete-records", "--offset-json-file", file("{\n\"partitions\": ["))
                .fails("not valid JSON on line 2");
        run("delete-records", "--offset-json-file", file("")).fails("\"partitions\"");
        run(
                        "delete-records",
                        "--offset-json-file",
                        file("{\"partitions\":[{\"topic\":\"a\",\"partition\":4294967296,\"offset\":1}]}"))
                .fails("whole numbers");
    }
}
