package dev.sololog.system;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A broker in a process of its own, on a free loopback port, with all its files in one folder. It can be started again
 * and again on the same port and data. Closing kills it and leaves the folder. One thread owns it.
 */
public abstract class BrokerProcess implements AutoCloseable {
    /** Length, ApiVersions, version 0, correlation id 0, an empty client id. */
    private static final byte[] API_VERSIONS = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 0, 0, 0};

    private static final int PROBE_TIMEOUT_MS = 1000;

    private final Path folder;
    private final int port = Ports.free();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();
    private final StringBuilder earlierOutput = new StringBuilder();
    private @Nullable Running process;

    BrokerProcess(Path folder) {
        this.folder = folder.toAbsolutePath();
        settings.put("listeners", "PLAINTEXT://127.0.0.1:" + port);
        settings.put("log.dirs", this.folder.resolve("data").toString());
    }

    /** One of the broker's own tools by its script name, such as {@code kafka-topics.sh}, aimed at no broker yet. */
    public abstract Command tool(String script, String... arguments);

    abstract Command serverCommand(Map<String, String> settings, List<String> jvmOptions);

    /** Sets {@code key=value} from the next start on. A listener without TLS must stay on {@link #port}. */
    public final void set(String... assignments) {
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals <= 0) {
                throw new IllegalArgumentException("'" + assignment + "' is not key=value");
            }
            settings.put(assignment.substring(0, equals), assignment.substring(equals + 1));
        }
    }

    final Map<String, String> settings() {
        return settings;
    }

    /** Adds a listener, as {@code NAME://HOST:PORT}, from the next start on. */
    public final void addListener(String listener) {
        set("listeners=" + settings.get("listeners") + "," + listener);
    }

    /** Adds JVM options from the next start on. */
    public final void addJvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
    }

    /** Sets an environment variable from the next start on. */
    public final void setVariable(String name, String value) {
        variables.put(name, value);
    }

    /** Starts the process and waits until it answers. */
    public final void start() {
        launch();
        awaitReady();
    }

    /** Starts the process and returns at once. */
    public final Running launch() {
        if (isRunning()) {
            throw new IllegalStateException("The broker is already running");
        }
        close();
        Running started = prepare().start();
        process = started;
        return started;
    }

    /** Does what must come before a launch, such as fetching jars, so that the launch alone can be timed. */
    public final Command prepare() {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Command command = serverCommand(settings, jvmOptions).in(folder);
        variables.forEach(command::env);
        return command;
    }

    public final void awaitReady() {
        process().await("the broker's first answer", this::answers);
    }

    /** Sends SIGTERM and waits for the exit. */
    public final ProcessOutput stop() {
        return process().stop();
    }

    /** {@code kill -9}. */
    public final void kill() {
        process().kill();
    }

    /** Freezes the process, whose connections stay open, until {@link #resume}. */
    public final void pause() {
        process().signal("STOP");
    }

    public final void resume() {
        process().signal("CONT");
    }

    public final boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** The latest run. */
    public final Running process() {
        return requireNonNull(process, "The broker has not been started");
    }

    /** What all its runs have printed. */
    public final String log() {
        return earlierOutput + (process == null ? "" : process.stdout() + process.stderr());
    }

    public final int port() {
        return port;
    }

    /** The value for {@code bootstrap.servers}. */
    public final String bootstrap() {
        return "127.0.0.1:" + port;
    }

    public final InetSocketAddress address() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    public final Path folder() {
        return folder;
    }

    public final Path dataFolder() {
        return Path.of(requireNonNull(settings.get("log.dirs")));
    }

    @Override
    public final void close() {
        if (process != null) {
            ProcessOutput output = process.kill();
            earlierOutput.append(output.stdout()).append(output.stderr());
            process.close();
            process = null;
        }
    }

    /** An open port is not enough: Kafka binds long before it serves. */
    private boolean answers() {
        try (Socket socket = new Socket()) {
            socket.connect(address(), PROBE_TIMEOUT_MS);
            socket.setSoTimeout(PROBE_TIMEOUT_MS);
            socket.getOutputStream().write(API_VERSIONS);
            // Reads all that has come, since closing on unread bytes would reset the connection.
            return socket.getInputStream().read(new byte[4096]) > 0;
        } catch (IOException e) {
            return false;
        }
    }
}
