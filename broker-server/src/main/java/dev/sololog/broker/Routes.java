package dev.sololog.broker;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sololog.http.HttpError;
import dev.sololog.http.Request;
import dev.sololog.http.Response;
import dev.sololog.http.Site;
import dev.sololog.monitor.Health;
import dev.sololog.monitor.Metrics;
import dev.sololog.monitor.Observed;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Sends each HTTP request to health, the metrics or the console, and makes the last two on first use. */
final class Routes implements Site {
    private final Web web;
    private final Executor workers;

    /** Guarded by this monitor. */
    private @Nullable Metrics metrics;

    private Routes(Web web, Executor workers) {
        this.web = web;
        this.workers = workers;
    }

    /** Returns the interface, so that verifying the caller does not load this class. */
    static Site of(Web web, Executor workers) {
        return new Routes(web, workers);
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
            default -> CompletableFuture.supplyAsync(() -> serveOnWorker(request), workers);
        };
    }

    private Health health() {
        Web.Running broker = web.running();
        if (web.isStopping()) {
            return Health.stopping();
        }
        return broker == null ? Health.recovering() : Health.of(observe(broker));
    }

    private Response serveOnWorker(Request request) {
        Web.Running broker = web.running();
        if (broker == null) {
            throw new HttpError(503, Health.recovering().reasons().get(0).message());
        }
        if (request.path().equals("/metrics")
                && !broker.services().topics().config().get(dev.sololog.config.BrokerSettings.HTTP_METRICS_LOGIN)) {
            return metrics(broker).scrape();
        }
        throw new HttpError(404, "There is nothing at this address.");
    }

    private synchronized Metrics metrics(Web.Running broker) {
        if (metrics == null) {
            metrics = new Metrics(observe(broker));
        }
        return metrics;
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
