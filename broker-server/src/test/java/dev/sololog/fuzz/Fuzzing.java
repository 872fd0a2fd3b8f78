package dev.sololog.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs Jazzer, which only the "fuzz" profile provides. A run is brief and seeded, unless
 * {@code -Dsololog.fuzz.seconds=N} lets each fuzzer explore for that long.
 */
class Fuzzing {
    private static final Integer SECONDS = Integer.getInteger("sololog.fuzz.seconds");

    @ParameterizedTest
    @EnumSource
    void findsNothing(Fuzzer fuzzer, @TempDir Path corpus) throws Exception {
        for (byte[] example : fuzzer.examples.get()) {
            Files.write(corpus.resolve(UUID.nameUUIDFromBytes(example).toString()), example);
        }
        Path folder = Files.createDirectories(Path.of("target", "fuzz"));
        Path output = folder.resolve(fuzzer.type.getSimpleName() + ".log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + fuzzer.type.getName(),
                "--instrumentation_includes=dev.sololog.**",
                "--custom_hook_includes=dev.sololog.**",
                "-max_len=1024",
                "-timeout=120",
                corpus.toString()));
        command.addAll(
                SECONDS == null
                        ? List.of("-seed=1", "-runs=" + fuzzer.briefRuns)
                        : List.of("-max_total_time=" + SECONDS));
        Process jazzer = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(jazzer.waitFor())
                    .as("the exit status of Jazzer, which explains it in %s", output)
                    .isZero();
        } finally {
            jazzer.destroyForcibly();
        }
    }
}
