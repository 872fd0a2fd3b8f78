package dev.sololog.monitor;

import dev.sololog.http.Response;
import dev.sololog.metadata.Topic;
import dev.sololog.network.NetworkServer;
import dev.sololog.network.RequestCounts;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.schedule.RoomStatus;
import dev.sololog.storage.cleaner.BudgetKeeper;
import dev.sololog.storage.disk.Disk;
import dev.sololog.storage.time.Latencies;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmRuntimeInfoMetric;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prometheus's page. Nothing is registered or kept up to date: each scrape reads the broker afresh, one at a time. */
public final class Metrics {
    private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);

    private final Observed broker;
    private final LagAges lagAges;
    private final PrometheusRegistry jvm = new PrometheusRegistry();

    public Metrics(Observed broker) {
        this.broker = broker;
        this.lagAges = new LagAges(broker.clock());
        JvmMemoryMetrics.builder().register(jvm);
        JvmBufferPoolMetrics.builder().register(jvm);
        JvmGarbageCollectorMetrics.builder().register(jvm);
        JvmThreadsMetrics.builder().register(jvm);
        JvmRuntimeInfoMetric.builder().register(jvm);
        ProcessMetrics.builder().register(jvm);
    }

    /** Waits for the device. */
    public synchronized Response scrape() {
        Families families = new Families();
        addHealth(families);
        addDisk(families);
        addBudget(families);
        addWaitingRooms(families);
        addRequests(families);
        ExporterMetrics.addTopics(families, broker.topics());
        addTopics(families);
        addLagAges(families, ExporterMetrics.addGroups(families, broker));

        MetricSnapshots all = new MetricSnapshots(
                Stream.concat(families.build(), jvm.scrape().stream()).toList());
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(page, all, EscapingScheme.UNDERSCORE_ESCAPING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Response.of(200, PrometheusTextFormatWriter.CONTENT_TYPE, page.toByteArray());
    }

    private void addHealth(Families families) {
        long damaged = broker.store().logs().stream()
                .filter(log -> !log.reader().damage().isEmpty())
                .count();
        families.gauge(
                "sololog_ready",
                "1 if /health/ready says so.",
                Health.of(broker).ready() ? 1 : 0);
        families.gauge("sololog_active_controller", "Always 1: the only broker is the controller.", 1);
        families.gauge(
                "sololog_damaged_partitions", "Partitions with records that cannot be served.", (double) damaged);
        families.gauge(
                "sololog_cleaner_failing_partitions",
                "Partitions whose last retention or compaction failed.",
                broker.cleaner().failures().size());
    }

    private void addDisk(Families families) {
        families.histogram(
                "sololog_sync_duration_seconds",
                "Time to make one round of appends durable.",
                Map.of(Labels.EMPTY, broker.store().syncLatencies()));
        try {
            Disk.Space space = broker.store().space();
            families.gauge(
                    "sololog_disk_size_bytes", "The size of the data folder's volume.", (double) space.totalBytes());
            families.gauge("sololog_disk_free_bytes", "What may still be written to it.", (double) space.usableBytes());
        } catch (IOException e) {
            LOG.warn("Cannot tell how full the disk is: {}", e.toString());
        }
    }

    private void addBudget(Families families) {
        BudgetKeeper keeper = broker.cleaner().budget();
        if (keeper.budget().isSet()) {
            families.gauge("sololog_budget_max_bytes", "log.dirs.max.bytes.", (double)
                    keeper.budget().maxBytes());
            families.gauge("sololog_budget_used_bytes", "All files in the data folder, as last measured.", (double)
                    keeper.usedBytes());
            families.counter("sololog_budget_dropped_bytes", "Bytes that delete-oldest has dropped.")
                    .put(Labels.EMPTY, (double) keeper.droppedBytes());
        }
    }

    private void addWaitingRooms(Families families) {
        Families.Family pending = families.gauge("sololog_schedule_pending_records", "Records that wait for delivery.");
        Families.Family delivered = families.counter("sololog_schedule_delivered_records", "Records delivered.");
        Families.Family lateness = families.gauge(
                "sololog_schedule_lateness_seconds", "How late the last round was, or the most overdue record is.");
        for (RoomStatus room : broker.scheduler().status()) {
            Labels labels = Labels.of("topic", room.topic());
            pending.put(labels, (double) room.pending());
            delivered.put(labels, (double) room.delivered());
            lateness.put(labels, room.latenessMs() / 1000.0);
        }
    }

    private void addRequests(Families families) {
        NetworkServer.Activity activity = broker.activity().get();
        families.gauge("sololog_connections", "Open connections of Kafka clients.", activity.connections());
        Families.Family errors =
                families.counter("sololog_request_errors", "Replies with an error, by the first in each.");
        Map<Labels, Latencies> latencies = new HashMap<>();
        for (RequestCounts.OfApi api : activity.requests()) {
            latencies.put(Labels.of("api", api.name()), api.latencies());
            for (ErrorCode error : ErrorCode.values()) {
                if (error != ErrorCode.NONE && api.errors(error) > 0) {
                    errors.put(Labels.of("api", api.name(), "error", error.name()), (double) api.errors(error));
                }
            }
        }
        families.histogram(
                "sololog_request_duration_seconds", "Time from taking up a request to its reply.", latencies);
    }

    private void addTopics(Families families) {
        Families.Family recordsIn = families.counter("sololog_topic_appended_records", "Records appended.");
        Families.Family bytesIn = families.counter("sololog_topic_appended_bytes", "Bytes appended, as stored.");
        Families.Family recordsOut =
                families.counter("sololog_topic_fetched_records", "Offsets that fetches have covered.");
        Families.Family bytesOut = families.counter("sololog_topic_fetched_bytes", "Bytes fetched, as stored.");
        Families.Family size = families.gauge("sololog_topic_size_bytes", "Bytes in the topic's segments.");
        Families.Family backlog =
                families.gauge("sololog_cleaner_backlog_bytes", "Bytes in closed segments that await compaction.");
        for (Topic topic : broker.topics().listed()) {
            Labels labels = Labels.of("topic", topic.name());
            Flow flow = Flow.of(topic.logs());
            Footprint footprint = Footprint.of(topic.logs());
            recordsIn.put(labels, (double) flow.recordsIn());
            bytesIn.put(labels, (double) flow.bytesIn());
            recordsOut.put(labels, (double) flow.recordsOut());
            bytesOut.put(labels, (double) flow.bytesOut());
            size.put(labels, (double) footprint.bytes());
            if (topic.log(0).config().cleanup().compact()) {
                backlog.put(labels, (double) footprint.backlogBytes());
            }
        }
    }

    private void addLagAges(Families families, Map<Labels, Lag> lags) {
        Families.Family family = families.gauge(
                "sololog_consumergroup_lag_seconds", "Age of the first record past the committed offset.");
        long[] agesMs = lagAges.of(List.copyOf(lags.values()));
        int i = 0;
        for (Labels labels : lags.keySet()) {
            if (agesMs[i] >= 0) {
                family.put(labels, agesMs[i] / 1000.0);
            }
            i++;
        }
    }
}
