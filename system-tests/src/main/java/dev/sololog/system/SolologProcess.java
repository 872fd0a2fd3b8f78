package dev.sololog.system;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Sololog as a user runs it: through {@code bin/}, with the stock settings file and overrides. */
public final class SolologProcess extends BrokerProcess {
    private Path home = Checkout.home();
    private int maxOpenFiles;

    /** Not yet started. */
    public SolologProcess(Path folder, String... assignments) {
        super(folder);
        set("http.listener="); // Brokers run side by side, so a test that wants HTTP gives it a free port.
        set(assignments);
    }

    /** Started, with these {@code key=value} settings, and answering. */
    public static SolologProcess started(Path folder, String... assignments) {
        SolologProcess broker = new SolologProcess(folder, assignments);
        broker.start();
        return broker;
    }

    /** Runs the scripts and jars of an unpacked tarball, not those of the checkout. */
    public SolologProcess installedIn(Path folder) {
        home = folder;
        return this;
    }

    /** Sets {@code ulimit -n} from the next start on. */
    public void limitOpenFiles(int count) {
        maxOpenFiles = count;
    }

    /** {@code LOG_DIR}, which also holds the pid file. */
    public Path logFolder() {
        return folder().resolve("logs");
    }

    @Override
    public Command tool(String script, String... arguments) {
        Command command = Checkout.script(home, script, arguments)
                .env("LOG_DIR", logFolder().toString());
        S3Process.ENVIRONMENT.forEach(command::env);
        return command;
    }

    /** One of the commands that take the broker's settings, such as {@code restore}. */
    public Command withSettings(String... arguments) {
        Command command = tool("sololog", arguments)
                .with("-c", home.resolve("config/server.properties").toString());
        settings().forEach((key, value) -> command.with("--override", key + "=" + value));
        return command;
    }

    @Override
    Command serverCommand(Map<String, String> settings, List<String> jvmOptions) {
        Command command = tool(
                "kafka-server-start.sh",
                home.resolve("config/server.properties").toString());
        settings.forEach((key, value) -> command.with("--override", key + "=" + value));
        if (maxOpenFiles > 0) {
            command.under("sh", "-c", "ulimit -n \"$0\" && exec \"$@\"", Integer.toString(maxOpenFiles));
        }
        return command.env("KAFKA_OPTS", String.join(" ", jvmOptions));
    }
}
