package dev.sololog.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.tools.cli.Terminal;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs the common commands in one process. The build of the tarball with a runtime does so once, for Java to cache what
 * the tools and the broker load.
 */
final class Rehearsal {
    private static final List<String> COMMANDS = List.of(
            "topics --create --topic rehearsal --partitions 2",
            "topics --describe",
            "topics --list",
            "produce --topic rehearsal",
            "consume --topic rehearsal --group rehearsal --from-beginning --max-messages 1",
            "consumer-groups --describe --group rehearsal",
            "configs --describe --topic rehearsal",
            "get-offsets --topic rehearsal");

    private Rehearsal() {}

    /** Returns the exit status of the first command that fails, or else 0. */
    static int run(String bootstrapServer, String httpAddress) {
        return Stream.concat(
                        COMMANDS.stream().map(command -> command + " --bootstrap-server " + bootstrapServer),
                        Stream.of("health --http " + httpAddress))
                .mapToInt(Rehearsal::run)
                .filter(status -> status != 0)
                .findFirst()
                .orElse(0);
    }

    private static int run(String command) {
        Terminal terminal = new Terminal(
                new ByteArrayInputStream("a record\n".getBytes(UTF_8)),
                OutputStream.nullOutputStream(),
                System.err,
                Set.of());
        return Main.run(terminal, command.split(" ", -1));
    }
}
