package dev.sololog.broker;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.sololog.config.BrokerConfig;
import dev.sololog.config.BrokerSettings;
import dev.sololog.console.Backend;
import dev.sololog.console.Console;
import dev.sololog.console.Gate;
import dev.sololog.http.HttpError;
import dev.sololog.http.Request;
import dev.sololog.http.Response;
import dev.sololog.http.Site;
import dev.sololog.monitor.Health;
import dev.sololog.monitor.Metrics;
import dev.sololog.monitor.Observed;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.storage.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Sends each HTTP request to health, the metrics or the console, and makes the last two on first use, under its monitor. */
final class Routes implements Site {
    private final Web web;
    private final BrokerConfig config;
    private final Executor workers;
    private final WebTls tls;
    private @Nullable Metrics metrics;
    private @Nullable Gate gate;
    private @Nullable Console console;

    private Routes(Web web, BrokerConfig config, Clock clock, Executor workers) {
        this.web = web;
        this.config = config;
        this.workers = workers;
        this.tls = new WebTls(config, clock, workers);
    }

    /** Returns the interface, so that verifying the caller does not load this class. */
    static Site of(Web web, BrokerConfig config, Clock clock, Executor workers) {
        return new Routes(web, config, clock, workers);
    }

    @Override
    public @Nullable SSLEngine newTlsEngine() {
        return tls.newEngine();
    }

    @Override
    public CompletableFuture<Response> serve(Request request) {
        // Health is answered on the event loop, so that busy workers do not make the broker look dead.
        return switch (request.path()) {
            case "/health/live" -> completedFuture(Response.json(200, Map.of("live", true)));
            case "/health/ready" -> {
                Health health = health();
                yield completedFuture(Response.json(health.ready() ? 200 : 503, health));
            }
            case "/metrics" -> supplyAsync(() -> scrape(request), workers);
            default -> supplyAsync(() -> Console.serve(request, config, this::console), workers);
        };
    }

    private Health health() {
        Web.Running broker = web.running();
        if (web.isStopping()) {
            return Health.stopping();
        }
        if (broker == null) {
            return Health.recovering();
        }
        Health health = Health.of(observe(broker));
        return config.get(BrokerSettings.HTTP_METRICS_LOGIN) ? health.withoutNames() : health;
    }

    private Response scrape(Request request) {
        if (config.get(BrokerSettings.HTTP_METRICS_LOGIN)) {
            Caller caller = gate().requireLogin(request);
            if (!running().services().topics().authorizer().allowsOnCluster(caller, Operation.DESCRIBE)) {
                throw new HttpError(
                        403, "The metrics name every topic and group, so they need DESCRIBE on the cluster.");
            }
        }
        return metrics().scrape();
    }

    private Web.Running running() {
        Web.Running broker = web.running();
        if (broker == null) {
            throw new HttpError(503, Health.recovering().reasons().get(0).message());
        }
        return broker;
    }

    private synchronized Metrics metrics() {
        if (metrics == null) {
            metrics = new Metrics(observe(running()));
        }
        return metrics;
    }

    private synchronized Gate gate() {
        if (gate == null) {
            Services services = running().services();
            gate = new Gate(
                    config,
                    web.address().orElseThrow(),
                    tls.isConfigured(),
                    services.logins(),
                    services.machine().clock());
        }
        return gate;
    }

    private synchronized Console console() {
        if (console == null) {
            Services services = running().services();
            Backend backend = new Backend(
                    observe(running()),
                    running().clusterId(),
                    services.topicAdmin(),
                    services.configAdmin(),
                    services.produce(),
                    services.fetch(),
                    services.partitions());
            console = new Console(gate(), backend, workers);
        }
        return console;
    }

    private static Observed observe(Web.Running broker) {
        Services services = broker.services();
        return new Observed(
                services.topics(),
                services.store(),
                services.cleaner(),
                services.scheduler(),
                services.groups(),
                broker.network()::activity,
                services.machine().clock());
    }
}
