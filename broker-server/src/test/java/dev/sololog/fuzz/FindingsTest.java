package dev.sololog.fuzz;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the fuzzers' checks without Jazzer. */
class FindingsTest {
    @ParameterizedTest
    @EnumSource
    void theExamplesPass(Fuzzer fuzzer) throws IOException {
        for (byte[] example : fuzzer.examples.get()) {
            fuzzer.target.test(example);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a topic id that is no UUID, 0501001e0001",
        "a checkpoint with a segment of over 2 GiB, 5801c64ae6d6",
        "a checkpoint with an impossible position, 58015da7368a267bdbc24c92f4b7",
        "an index entry with a negative position, ac010c58d4ebe57c8451"
    })
    void recoveryCopesWith(String what, String input) throws IOException {
        RecoveryFuzzer.fuzzerTestOneInput(HexFormat.of().parseHex(input));
    }
}
