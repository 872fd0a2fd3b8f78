package dev.sololog.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("system")
class KafkaProcessIT {
    @Test
    void restartsOnTheSamePortAndData(@TempDir Path folder) {
        try (KafkaProcess kafka = KafkaProcess.started(folder)) {
            assertThat(topics(kafka, "--create", "--topic", "kept")).containsExactly("Created topic kept.");
            kafka.stop();
            kafka.start();

            assertThat(topics(kafka, "--list")).containsExactly("kept");
        }
    }

    private static List<String> topics(BrokerProcess broker, String... arguments) {
        return broker.tool("kafka-topics.sh", "--bootstrap-server", broker.bootstrap())
                .with(arguments)
                .run()
                .succeeded()
                .lines();
    }
}
