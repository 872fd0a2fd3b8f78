package dev.sololog.tools.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.tools.cli.Json;
import dev.sololog.tools.cli.Output;
import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.cli.Tool;
import dev.sololog.tools.cli.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Asks the broker's HTTP port whether it is ready. */
@Command(
        description = "Tells whether the broker is ready, and why not. Exits 0 if it is.",
        footer = "  sololog health --wait 30")
public final class HealthTool extends Tool {
    private static final int TIMEOUT_MS = 5000;
    private static final long RETRY_MS = 50;
    private static final int MAX_REPLY_BYTES = 1 << 20;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "The broker's http.listener. Default: 127.0.0.1:9095.")
    String address = "127.0.0.1:9095";

    @Option(names = "--live", description = "Ask only whether the process answers, as it does during recovery.")
    boolean live;

    @Option(names = "--wait", paramLabel = "SECONDS", description = "Keep asking for this long.")
    int waitSeconds;

    @Mixin
    Output output = new Output();

    @Override
    public void run(Terminal terminal) throws IOException {
        Map<?, ?> health = askUntilWell(url());
        if (output.isJson()) {
            terminal.println(Json.text(health));
        } else {
            terminal.println(live ? "live" : isWell(health) ? "ready" : "not ready");
        }
        messages(health, "warnings").forEach(terminal::warn);
        messages(health, "reasons").forEach(terminal::error);
        require(isWell(health) || terminal.failed(), address + " answered, but not as a broker's HTTP port does.");
    }

    private URL url() {
        String base =
                address.contains("://") ? address : "http://" + (address.startsWith(":") ? "localhost" : "") + address;
        try {
            URI uri = new URI(base).resolve(live ? "/health/live" : "/health/ready");
            require(
                    uri.getHost() != null
                            && uri.getPort() <= 65_535
                            && List.of("http", "https").contains(uri.getScheme()),
                    "--http takes HOST:PORT, not '" + address + "'.");
            return uri.toURL();
        } catch (URISyntaxException | MalformedURLException e) {
            throw new ToolException("--http takes HOST:PORT, not '" + address + "'.", e);
        }
    }

    private Map<?, ?> askUntilWell(URL url) {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(waitSeconds);
        while (true) {
            boolean lastTry = System.nanoTime() >= deadlineNanos;
            try {
                Map<?, ?> health = ask(url);
                if (lastTry || isWell(health)) {
                    return health;
                }
            } catch (IOException e) {
                require(
                        !lastTry,
                        "No broker answers HTTP at " + address + " (" + e.getMessage()
                                + "). Start it, or give its http.listener with --http.");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MS));
        }
    }

    private Map<?, ?> ask(URL url) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(TIMEOUT_MS);
        connection.setReadTimeout(TIMEOUT_MS);
        connection.setInstanceFollowRedirects(false);
        int status = connection.getResponseCode();
        try (InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
            if (body == null || !"application/json".equals(connection.getContentType())) {
                throw new IOException("something else does, with status " + status);
            }
            String text = new String(body.readNBytes(MAX_REPLY_BYTES), UTF_8);
            return Json.parse(text, "The reply") instanceof Map<?, ?> object ? object : Map.of();
        }
    }

    private boolean isWell(Map<?, ?> health) {
        return Objects.equals(health.get(live ? "live" : "ready"), true);
    }

    private static Stream<String> messages(Map<?, ?> health, String list) {
        return health.get(list) instanceof List<?> problems
                ? problems.stream()
                        .map(each -> String.valueOf(each instanceof Map<?, ?> problem ? problem.get("message") : each))
                : Stream.empty();
    }
}
