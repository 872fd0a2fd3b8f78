package dev.sololog.storage.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sololog.storage.disk.FakeDisk;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dsololog.seeds=10000} runs more seeds, and {@code -Dsololog.seed=N} begins at that one. */
class SimulationTest {
    @Test
    void keepsEveryPromise() {
        long first = Long.getLong("sololog.seed", 0);
        for (long seed = first; seed < first + Long.getLong("sololog.seeds", 200); seed++) {
            try {
                new Simulation(seed).run();
            } catch (IOException | RuntimeException | AssertionError e) {
                throw new AssertionError(
                        "Repeat with -Dsololog.seed=" + seed + " -Dsololog.seeds=1: " + e.getMessage(), e);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JOURNAL", "SEGMENT", "DIRECTORY", "CHECKPOINT"})
    void catchesAMissingSync(FakeDisk.SyncKind kind) {
        assertThatThrownBy(() -> {
                    for (long seed = 0; seed < 20; seed++) {
                        Simulation simulation = new Simulation(seed);
                        simulation.disk.ignoreSyncs(kind);
                        simulation.run();
                    }
                })
                .isInstanceOf(AssertionError.class);
    }
}
