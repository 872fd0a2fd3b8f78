package dev.sololog.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ClientLoggerTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private String log(boolean debug) {
        ClientLogger logger = new ClientLogger(new PrintStream(err, true, UTF_8), debug);
        String refused =
                "[Consumer clientId=c] Connection to node {} ({}) could not be established. Node may not be available.";
        logger.info("Kafka version: {}", 4);
        logger.warn(refused, 0, "localhost/127.0.0.1:9092");
        logger.warn(refused, 0, "localhost/127.0.0.1:9092");
        logger.warn("[Consumer clientId=c] Bootstrap broker {} disconnected", "localhost:9092");
        logger.warn("[Consumer clientId=c] Offset commit failed: {}", "fenced");
        return err.toString(UTF_8);
    }

    @Test
    void showsEachWarningThatMattersOnce() {
        assertThat(log(false).lines())
                .containsExactly(
                        "Warning: Cannot reach the broker at localhost:9092; still trying.",
                        "Warning: Offset commit failed: fenced");
    }

    @Test
    void debugShowsEverything() {
        assertThat(log(true)).hasLineCount(5).contains("INFO Kafka version: 4");
    }
}
