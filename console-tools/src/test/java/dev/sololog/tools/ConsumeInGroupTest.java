package dev.sololog.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.tools.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsumeInGroupTest extends WithBroker {
    @Test
    void startsAtTheEndAndTellsAPersonSo() {
        String[] args = args("consume --timeout-ms 0 --topic " + topicHolding("old\n"));
        Run run = Run.of(InputStream.nullInputStream(), Set.of(Terminal.Channel.ERR), args);
        assertThat(run.ok()).isEmpty();
        assertThat(run.err()).contains("--from-beginning");
    }

    @Test
    void commitsOnCtrlC() {
        String topic = topicHolding("a\nb\n");
        Background consumer = start("consume --from-beginning --group stopped --topic " + topic);
        try (consumer) {
            Background.eventually(() -> assertThat(consumer.out()).isEqualTo("a\nb\n"));
        }
        assertThat(consumer.result().err()).isEqualTo("Processed a total of 2 messages\n");
        produce(topic, "c\n").ok();
        assertThat(readAll(topic, "--group", "stopped").lines()).containsExactly("c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void commitsOnlyWhatItPrinted(String protocol) {
        String topic = topicHolding("a\nb\nc\n");
        String read = "consume --until-end --command-property group.protocol=" + protocol + " --group " + protocol
                + " --topic " + topic;
        assertThat(run(read + " --max-messages 1").lines()).containsExactly("a");
        assertThat(run(read).lines()).containsExactly("b", "c");
    }

    @Test
    void aClosedPipeEndsItQuietlyAndSkipsNothing() throws IOException {
        String topic = topicHolding("a\n");
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream closed = Channels.newOutputStream(pipe.sink())) {
            assertThat(consumeInto(closed, "piped", topic).err()).isEmpty();
        }
        assertThat(readAll(topic, "--group", "piped").lines()).containsExactly("a");
    }

    @Test
    void aFullDiskFailsItAndSkipsNothing() {
        String topic = topicHolding("a\n");
        OutputStream full = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        consumeInto(full, "full", topic).fails("No space left on device");
        assertThat(readAll(topic, "--group", "full").lines()).containsExactly("a");
    }

    private Run consumeInto(OutputStream out, String group, String topic) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, Set.of());
        int status = Main.run(terminal, args("consume --from-beginning --group " + group + " --topic " + topic));
        return new Run(status, new byte[0], err.toString(UTF_8));
    }

    @Test
    void decodesOffsetCommits() {
        String topic = topicHolding("a\n");
        readAll(topic, "--group", "decoded").ok();
        assertThat(readAll(
                                "__consumer_offsets",
                                "--formatter",
                                "org.apache.kafka.tools.consumer.OffsetsMessageFormatter")
                        .ok())
                .containsPattern("\\{\"group\":\"decoded\",\"topic\":\"" + topic
                        + "\",\"partition\":0}},\"value\":\\{\"version\":\\d,\"data\":\\{\"offset\":1,");
    }
}
