package dev.sololog.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SolologProcessIT {
    @Test
    void comesBackOnTheSamePortAndDataAfterAPauseAndAKill(@TempDir Path folder) {
        try (SolologProcess broker = SolologProcess.started(folder, "num.partitions=2")) {
            broker.pause();
            broker.resume();
            try (RawClient client = new RawClient(broker.address())) {
                client.lookUp("kept");
                Wait.until("the topic", () -> client.serves("kept", 0, 2));
                client.produce("kept", 1, Batches.of(3, 10));
            }
            broker.kill();
            broker.start();

            try (RawClient client = new RawClient(broker.address())) {
                assertThat(client.count("kept", 1, Long.MAX_VALUE)).isEqualTo(3);
            }
            assertThat(broker.stop().exitCode()).isZero();
        }
    }
}
