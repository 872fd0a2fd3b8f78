package dev.sololog.system.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.Sololog;
import dev.sololog.system.Checkout;
import dev.sololog.system.Command;
import dev.sololog.system.Ports;
import dev.sololog.system.ProcessOutput;
import dev.sololog.system.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sololog as a user has it, outside the checkout. */
final class UserInstall {
    static final String VERSION = Sololog.class.getPackage().getImplementationVersion();
    static final String TARBALL = "console-tools/target/sololog-" + VERSION + ".tar.gz";
    /** A script in a clone may have to build first. */
    static final Duration BUILD_TIME = Duration.ofMinutes(15);

    final Path home;
    final String address = "localhost:" + Ports.free();
    final Map<String, String> environment = new HashMap<>();
    /** What comes before each command, such as a change of user. */
    final List<String> prefix = new ArrayList<>();

    UserInstall(Path home) {
        this.home = home;
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("XDG_CACHE_HOME", "none"); // No background job outlives the test.
    }

    static UserInstall unpack(Path scratch) throws IOException {
        return unpack(Checkout.home().resolve(TARBALL), scratch);
    }

    static UserInstall unpack(Path tarball, Path scratch) throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("my programs"));
        Command.of("tar", "-xzf", tarball.toString()).in(folder).run().succeeded();
        assertThat(folder.toFile().list()).containsExactly("sololog-" + VERSION);
        return new UserInstall(folder.resolve("sololog-" + VERSION));
    }

    Command script(String name, String... arguments) {
        Command command = Command.of()
                .with(prefix)
                .with(home.resolve("bin").resolve(name).toString())
                .with(arguments);
        environment.forEach(command::env);
        return command.in(home).deadline(BUILD_TIME);
    }

    Command server(String... arguments) {
        return script("kafka-server-start.sh", arguments)
                .with("--override", "listeners=PLAINTEXT://" + address, "--override", "http.listener=");
    }

    /** Starts a broker, makes a topic, writes, reads and stops, and finds no JVM warning on the way. */
    void walkThrough(String... serverArguments) {
        try (Running broker =
                server("config/server.properties").with(serverArguments).start()) {
            broker.awaitOutput("is ready on");
            assertThat(quiet(tool("kafka-topics.sh", "--create"))).contains("Created topic registrations.");
            assertThat(quiet(tool("kafka-topics.sh", "--describe"))).contains("PartitionCount: 1", "Leader: 0");
            quiet(tool("kafka-console-producer.sh", "--compression-codec", "zstd")
                    .stdin("one\ntwo\n"));
            assertThat(quiet(tool("kafka-console-consumer.sh", "--from-beginning", "--max-messages", "2")))
                    .isEqualTo("one\ntwo\n");
            quiet(script("kafka-server-stop.sh"));
            assertThat(withoutWarnings(broker.awaitExit())).doesNotContain("WARN", "ERROR");
        }
    }

    private Command tool(String name, String... arguments) {
        return script(name, arguments).with("--topic", "registrations", "--bootstrap-server", address);
    }

    private static String quiet(Command command) {
        return withoutWarnings(command.run());
    }

    private static String withoutWarnings(ProcessOutput output) {
        assertThat(output.succeeded().stderr()).doesNotContain("WARNING", "[warning]", "VM warning", "SLF4J");
        return output.stdout();
    }
}
