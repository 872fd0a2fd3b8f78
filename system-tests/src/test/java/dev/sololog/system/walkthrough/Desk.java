package dev.sololog.system.walkthrough;

import dev.sololog.system.Checkout;
import dev.sololog.system.Command;
import dev.sololog.system.Ports;
import dev.sololog.system.Running;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Where a person types the commands of {@code bin/}, with a broker on a free port. One thread owns it. */
final class Desk implements AutoCloseable {
    /** The tools give up after 10 s, which a crowded machine can take to run them. */
    private static final String PATIENT =
            " --command-property default.api.timeout.ms=100000 --command-property max.block.ms=100000";

    final String address = "localhost:" + Ports.free();
    final Path folder;
    private Running broker;

    Desk(Path folder) {
        this.folder = folder;
    }

    /** Stops the running broker, if any, and starts one from this file. */
    void startBroker(Path settings) {
        if (broker != null) {
            broker.stop().succeeded();
            broker.close();
        }
        broker = Checkout.script("kafka-server-start.sh", settings.toString())
                .with("--override", "listeners=PLAINTEXT://" + address)
                .with("--override", "http.listener=")
                .with("--override", "log.dirs=" + folder.resolve("data"))
                .env("LOG_DIR", folder.resolve("logs").toString())
                .start();
        broker.awaitOutput("is ready");
    }

    Running broker() {
        return broker;
    }

    /** A script and its arguments, split at spaces, aimed at the broker. */
    Command command(String line) {
        String[] words = (line + PATIENT).split(" ");
        return Checkout.script(words[0], "--bootstrap-server", address)
                .with(Arrays.copyOfRange(words, 1, words.length));
    }

    /** The standard output of a command that succeeds. */
    List<String> run(String line) {
        return command(line).run().succeeded().lines();
    }

    /** Starts a command on a pseudo-terminal, which merges its two output streams. */
    Running onTerminal(String line) {
        // A job in the background inherits an ignored SIGINT, which a person's terminal does not.
        String typed = "exec env --default-signal=INT bin/" + line + PATIENT + " --bootstrap-server " + address;
        return inCheckout("script", "--quiet", "--return", "--command", typed, "/dev/null");
    }

    /** Starts {@code tail -f -n0 file | line}. */
    Running follow(Path file, String line) {
        String typed = "tail -f -n0 \"$0\" | bin/" + line + PATIENT + " --bootstrap-server=" + address;
        return inCheckout("sh", "-c", typed, file.toString());
    }

    private static Running inCheckout(String... words) {
        return Command.of(words)
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("SHELL", "/bin/sh")
                .in(Checkout.home())
                .start();
    }

    @Override
    public void close() {
        if (broker != null) {
            broker.close();
        }
    }
}
