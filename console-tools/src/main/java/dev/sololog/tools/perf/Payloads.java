package dev.sololog.tools.perf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.tools.cli.TextFiles;
import dev.sololog.tools.cli.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the generated records hold. */
final class Payloads {
    enum Keys {
        none,
        range,
        random
    }

    @Option(names = "--record-size", paramLabel = "BYTES", description = "Values are this many random letters.")
    @Nullable
    Integer size;

    @Option(names = "--payload-file", paramLabel = "FILE", description = "Values are picked at random from this file.")
    @Nullable
    Path file;

    @Option(
            names = "--payload-delimiter",
            paramLabel = "REGEX",
            description = "What splits that file (default: lines).")
    String delimiter = "\\r?\\n";

    @Option(names = "--payload-monotonic", description = "Values count up from 0.")
    boolean monotonic;

    @Option(names = "--key-distribution", paramLabel = "none|range|random", description = "How keys are picked.")
    Keys keys = Keys.none;

    @Option(names = "--record-key-range", paramLabel = "N", description = "Keys are the numbers below this.")
    int keyRange;

    @Option(names = "--random-seed", paramLabel = "N", description = "The seed for keys and values (default: 0).")
    long seed;

    private SplittableRandom random = new SplittableRandom(0);
    private List<byte[]> samples = List.of();

    void prepare() throws IOException {
        if (Stream.of(size != null, file != null, monotonic)
                        .filter(Boolean::booleanValue)
                        .count()
                != 1) {
            throw new ToolException("Give one of --record-size, --payload-file and --payload-monotonic.");
        } else if (size != null && (size < 0 || size > 1 << 26)) {
            throw new ToolException("--record-size must be from 0 to " + (1 << 26) + ".");
        } else if ((keys == Keys.none) == (keyRange > 0)) {
            throw new ToolException("--key-distribution and a --record-key-range above 0 go together.");
        }
        random = new SplittableRandom(seed);
        if (file != null) {
            samples = Pattern.compile(delimiter)
                    .splitAsStream(TextFiles.read(file))
                    .filter(sample -> !sample.isEmpty())
                    .map(sample -> sample.getBytes(UTF_8))
                    .toList();
            if (samples.isEmpty()) {
                throw new ToolException(file + " is empty.");
            }
        }
    }

    byte @Nullable [] key(long index) {
        return switch (keys) {
            case none -> null;
            case range -> digits(index % keyRange);
            case random -> digits(random.nextInt(keyRange));
        };
    }

    byte[] value(long index) {
        if (size == null) {
            return monotonic ? digits(index) : samples.get(random.nextInt(samples.size()));
        }
        byte[] letters = new byte[size];
        random.nextBytes(letters);
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (byte) ('A' + (letters[i] & 0xFF) * 26 / 256);
        }
        return letters;
    }

    private static byte[] digits(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }
}
