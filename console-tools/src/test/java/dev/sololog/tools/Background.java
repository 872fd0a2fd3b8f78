package dev.sololog.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.tools.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A command that runs until it ends by itself or gets a Ctrl-C. */
final class Background implements AutoCloseable {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final Terminal terminal;

    Background(InputStream in, Set<Terminal.Channel> interactive, String... args) {
        terminal = new Terminal(in, out, err, interactive);
        Thread thread = new Thread(() -> status.complete(Main.run(terminal, args)), args[0]);
        thread.setDaemon(true);
        thread.start();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }

    String out() {
        return out.toString(UTF_8);
    }

    String err() {
        return err.toString(UTF_8);
    }

    Run result() {
        return new Run(status.join(), out.toByteArray(), err());
    }

    @Override
    public void close() {
        terminal.stop();
    }
}
