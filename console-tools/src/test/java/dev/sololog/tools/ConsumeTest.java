package dev.sololog.tools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.IntegerDeserializer;
import org.junit.jupiter.api.Test;

class ConsumeTest extends WithBroker {
    @Test
    void untilEndPassesEmptyPartitions() {
        String topic = topic("--partitions", 4);
        assertThat(readAll(topic).ok()).isEmpty();
        produce(topic, "k\t1\nk\t2\n", "--property", "parse.key=true").ok();
        Run run = readAll(topic);
        assertThat(run.lines()).containsExactly("1", "2");
        assertThat(run.err()).isEqualTo("Processed a total of 2 messages\n");
        readAll("absent").fails("Topic 'absent' does not exist.");
    }

    @Test
    void readsOnePartitionFromAnOffset() {
        String topic = topicHolding("a\nb\nc\n");
        assertThat(run("consume --partition 0 --offset 1 --max-messages 1 --topic", topic)
                        .lines())
                .containsExactly("b");
        assertThat(run("consume --partition 0 --offset earliest --timeout-ms 0 --topic", topic)
                        .lines())
                .containsExactly("a", "b", "c");
        readAll(topic, "--partition", 0, "--offset", 9).fails("past the end");
        readAll(topic, "--partition", 1).fails("partitions 0 to 0");
    }

    @Test
    void printsFieldsInKafkasOrder() {
        String flags = Stream.of("key", "headers", "offset", "partition", "timestamp")
                .map(f -> " --property print." + f + "=true")
                .collect(joining());
        assertThat(run("consume --until-end --property key.separator=|" + flags + " --topic " + topicHolding("v\n"))
                        .ok())
                .matches("CreateTime:\\d+\\|Partition:0\\|Offset:0\\|NO_HEADERS\\|null\\|v\n");
    }

    @Test
    void jsonKeepsTextAsTextAndOtherBytesAsBase64() {
        String topic = topicHolding("\"é\"\t\n");
        produce(topic, new byte[] {-1, '\n'}).ok();
        List<String> lines = readAll(topic, "--output", "json").lines();
        assertThat(lines.get(0))
                .startsWith("{\"topic\":\"" + topic + "\",\"partition\":0,\"offset\":0,")
                .endsWith("\"key\":null,\"value\":\"\\\"é\\\"\\t\"}");
        assertThat(lines.get(1)).endsWith("\"valueBase64\":\"/w==\"}");
    }

    @Test
    void aRecordThatCannotBeDecodedStopsTheRunOrIsSkipped() {
        String topic = topicHolding("\0\0\0\1\nnot a number\n\0\0\0\2\n");
        String integers = "--value-deserializer=" + IntegerDeserializer.class.getName();
        assertThat(readAll(topic, integers).fails("offset 1 of").out()).isEqualTo("1\n");
        assertThat(readAll(topic, integers, "--skip-message-on-error").lines()).containsExactly("1", "2");
    }

    @Test
    void readsEveryTopicThatMatches() {
        String pattern = topicHolding("a\n") + "|" + topicHolding("b\n");
        assertThat(run("consume --until-end --whitelist", pattern).lines()).containsExactlyInAnyOrder("a", "b");
    }
}
