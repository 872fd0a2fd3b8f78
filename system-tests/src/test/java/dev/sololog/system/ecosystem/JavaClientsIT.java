package dev.sololog.system.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.system.SolologProcess;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("system")
class JavaClientsIT {
    @ParameterizedTest
    @ValueSource(strings = {"2.0.1", "2.7.0", "3.9.1", "4.4.0"})
    void producesConsumesTransactsAndAdministers(String release, @TempDir Path folder) throws IOException {
        Program tour =
                Program.ours(folder, "ClientTour", "clients-" + release, "org.apache.kafka:kafka-clients:" + release);
        try (SolologProcess broker = SolologProcess.started(folder)) {
            assertThat(tour.command(broker.bootstrap()).run().succeeded().stdout())
                    .isEqualTo("""
                    created twice: TopicExistsException
                    retention.ms: 7200000
                    nodes: 1
                    topics: [tour]
                    produced at: [0, 1, 2, 3]
                    consumed: [none, gzip, snappy, lz4]
                    member owns: 2
                    offset from transactions: 2
                    consumed: [committed, last]
                    member owns: 2
                    trimmed to: 2
                    groups: [readers]
                    topics: []
                    """);
        }
    }
}
