package dev.sololog.inspect;

import dev.sololog.config.BrokerSettings;
import dev.sololog.config.TopicSettings;
import dev.sololog.metadata.Topic;
import dev.sololog.monitor.Footprint;
import dev.sololog.monitor.Health;
import dev.sololog.monitor.Observed;
import dev.sololog.security.Caller;
import dev.sololog.storage.cleaner.RetentionPlan;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogConfig;
import dev.sololog.storage.log.Offsets;
import dev.sololog.storage.segment.SegmentSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Shows topics down to their segments. It waits for the device. */
public final class TopicInspector {
    private static final int MAX_SEGMENTS_SHOWN = 200;

    /** A topic at a glance. {@code records} counts offsets, so compaction does not lower it. */
    public record Summary(
            String name,
            boolean internal,
            int partitions,
            long records,
            long bytes,
            @Nullable Retention retention) {}

    /** Shown, like when each segment goes, only to those who may see the topic's settings. */
    public record Retention(String cleanupPolicy, long ms, long bytes) {}

    public record Detail(Summary topic, long nowMs, long checkIntervalMs, List<PartitionView> partitions) {}

    /** Of very many segments, those in the middle are left out. */
    public record PartitionView(
            int partition,
            long startOffset,
            long endOffset,
            long bytes,
            @Nullable String problem,
            int segmentCount,
            List<SegmentView> segments) {}

    /** The times are those of arrival. An empty segment has none, and no rule. */
    public record SegmentView(
            long baseOffset,
            long nextOffset,
            long bytes,
            boolean active,
            @Nullable Long firstMs,
            @Nullable Long lastMs,
            @Nullable String rule,
            @Nullable Long deleteMs) {}

    private final Observed broker;
    private final Rights rights;

    public TopicInspector(Observed broker, Rights rights) {
        this.broker = broker;
        this.rights = rights;
    }

    public List<Summary> list(Caller caller) {
        return broker.topics().listed().stream()
                .filter(topic -> rights.seesTopic(caller, topic.name()))
                .map(topic -> summarize(caller, topic))
                .toList();
    }

    public Topic require(Caller caller, String name) {
        rights.requireTopic(caller, name);
        return broker.topics().require(name);
    }

    public Detail describe(Caller caller, String name, Page page) {
        Topic topic = require(caller, name);
        long nowMs = broker.clock().wallMs();
        Summary summary = summarize(caller, topic);
        return new Detail(
                summary,
                nowMs,
                broker.topics().config().get(BrokerSettings.LOG_RETENTION_CHECK_INTERVAL_MS),
                page.of(topic.logs()).stream()
                        .map(log -> view(log, nowMs, summary.retention() != null))
                        .toList());
    }

    private Summary summarize(Caller caller, Topic topic) {
        LogConfig.Cleanup policy = topic.log(0).config().cleanup();
        Retention retention = new Retention(
                String.join(",", topic.config().get(TopicSettings.CLEANUP_POLICY)),
                policy.retentionMs(),
                policy.retentionBytes());
        return new Summary(
                topic.name(),
                topic.isInternal(),
                topic.logs().size(),
                topic.logs().stream()
                        .map(Log::offsets)
                        .mapToLong(offsets -> offsets.highWatermark() - offsets.start())
                        .sum(),
                Footprint.of(topic.logs()).bytes(),
                rights.seesSettings(caller, topic.name()) ? retention : null);
    }

    private static PartitionView view(Log log, long nowMs, boolean withRules) {
        List<SegmentView> segments = new ArrayList<>();
        String problem = Health.problemOf(log);
        try {
            RetentionPlan plan = new RetentionPlan(log, nowMs);
            for (RetentionPlan.Fate fate = plan.next(); fate != null; fate = plan.next()) {
                segments.add(view(fate, withRules));
            }
        } catch (IOException e) {
            problem = "Not all segments could be read: " + e.getMessage();
        }
        int count = segments.size();
        long bytes = segments.stream().mapToLong(SegmentView::bytes).sum();
        if (count > MAX_SEGMENTS_SHOWN) {
            segments.subList(MAX_SEGMENTS_SHOWN / 2, count - MAX_SEGMENTS_SHOWN / 2)
                    .clear();
        }
        Offsets offsets = log.offsets();
        return new PartitionView(
                log.id().partition(), offsets.start(), offsets.highWatermark(), bytes, problem, count, segments);
    }

    private static SegmentView view(RetentionPlan.Fate fate, boolean withRule) {
        SegmentSummary segment = fate.segment();
        boolean empty = segment.sizeBytes() == 0;
        return new SegmentView(
                segment.baseOffset(),
                segment.nextOffset(),
                segment.sizeBytes(),
                fate.active(),
                empty ? null : segment.arrivals().firstMs(),
                empty ? null : segment.arrivals().lastMs(),
                empty || !withRule ? null : fate.rule().name().toLowerCase(Locale.ROOT),
                empty || !withRule || fate.dueMs() == RetentionPlan.NO_DATE ? null : fate.dueMs());
    }
}
