package dev.sololog.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What tests do to a data folder behind the broker's back. */
public final class DataFiles {
    private DataFiles() {}

    /** To a broker, a copy taken while another ran looks like a crash. The target must not exist yet. */
    public static Path copy(Path from, Path to, String... skippedPrefixes) throws IOException {
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path path : tree.toList()) {
                Path relative = from.relativize(path);
                if (Stream.of(skippedPrefixes).noneMatch(relative.toString()::startsWith)) {
                    Files.copy(path, to.resolve(relative));
                }
            }
        }
        return to;
    }

    /** Flips a bit in the first byte of the text's last occurrence. */
    public static void spoil(Path file, String text) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[new String(bytes, ISO_8859_1).lastIndexOf(text)] ^= 1;
        Files.write(file, bytes);
    }
}
