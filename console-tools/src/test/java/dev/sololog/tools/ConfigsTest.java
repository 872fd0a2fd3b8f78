package dev.sololog.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ConfigsTest extends WithBroker {
    @Test
    void altersAndDescribesATopic() {
        String topic = topic();
        assertThat(run(
                                "configs --entity-type topics --alter --add-config cleanup.policy=compact,delete,retention.ms=10000 --entity-name",
                                topic)
                        .ok())
                .isEqualTo("Completed updating config for topic " + topic + ".\n");
        run("configs --alter --delete-config retention.ms --topic", topic).ok();
        assertThat(run("configs --describe --topic", topic).lines())
                .containsExactly(
                        "Dynamic configs for topic " + topic + " are:",
                        "  cleanup.policy=compact,delete sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:cleanup.policy=compact,delete, DEFAULT_CONFIG:log.cleanup.policy=delete}");
        assertThat(run("configs --describe --all --topic", topic).ok())
                .startsWith("All configs")
                .contains("\n  retention.ms=604800000 ");
        assertThat(run("configs --describe --entity-type topics").ok()).contains("for topic " + topic + " are:");
    }

    @Test
    void takesBracketsAndFiles() throws IOException {
        String topic = topic();
        run(
                        "configs --alter --add-config cleanup.policy=[compact,delete],segment.ms=5000 --topic " + topic,
                        "--add-config-file",
                        file("\uFEFFretention.ms = 7000 \r\n"))
                .ok();
        assertThat(run("configs --describe --output json --topic", topic).ok())
                .contains(
                        "\"cleanup.policy\",\"value\":\"compact,delete\"",
                        "\"segment.ms\",\"value\":\"5000\"",
                        "\"retention.ms\",\"value\":\"7000\"");
    }

    @Test
    void altersTheBrokersDefaults() {
        assertThat(
                        run("configs --alter --entity-type brokers --entity-default --add-config log.cleaner.delete.retention.ms=5000")
                                .ok())
                .isEqualTo("Completed updating default config for brokers in the cluster.\n");
        Background.eventually(
                () -> assertThat(run("configs --describe --broker-defaults").ok())
                        .startsWith(
                                "Default configs for brokers in the cluster are:\n  log.cleaner.delete.retention.ms=5000 "));
        assertThat(run("configs --describe --broker 0").ok()).isEqualTo("Dynamic configs for broker 0 are:\n");
    }

    @Test
    void failsOnWhatIsMissingOrWrong() {
        run("configs --describe --topic absent").fails("Topic 'absent' does not exist.");
        run("configs --describe --broker 7").fails("no broker '7'");
        run("configs --alter --add-config retention.ms=soon --topic", topic()).fails("retention.ms");
        assertThat(run("configs --alter --user u --add-config SCRAM-SHA-256=[pasword=hunter2]")
                        .fails("password=")
                        .err())
                .doesNotContain("hunter2");
    }
}
