package dev.sololog.monitor;

import dev.sololog.storage.time.Latencies;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The metrics of one scrape, as they are gathered. Owned by the scraping thread. */
final class Families {
    /** Takes the values of one metric. */
    interface Family {
        void put(Labels labels, double value);
    }

    private final List<Supplier<MetricSnapshot>> families = new ArrayList<>();

    Family gauge(String name, String help) {
        GaugeSnapshot.Builder family = GaugeSnapshot.builder().name(name).help(help);
        families.add(family::build);
        return (labels, value) -> family.dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null));
    }

    void gauge(String name, String help, double value) {
        gauge(name, help).put(Labels.EMPTY, value);
    }

    /** The name gains {@code _total}. */
    Family counter(String name, String help) {
        CounterSnapshot.Builder family = CounterSnapshot.builder().name(name).help(help);
        families.add(family::build);
        return (labels, value) ->
                family.dataPoint(new CounterSnapshot.CounterDataPointSnapshot(value, labels, null, 0));
    }

    void histogram(String name, String help, Map<Labels, Latencies> series) {
        HistogramSnapshot.Builder family =
                HistogramSnapshot.builder().name(name).help(help);
        families.add(family::build);
        series.forEach((labels, latencies) -> {
            ClassicHistogramBuckets.Builder buckets = ClassicHistogramBuckets.builder();
            for (int bucket = 0; bucket < Latencies.BUCKETS; bucket++) {
                buckets.bucket(Latencies.upperBoundSeconds(bucket), latencies.count(bucket));
            }
            family.dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                    .labels(labels)
                    .classicHistogramBuckets(buckets.build())
                    .sum(latencies.sumSeconds())
                    .build());
        });
    }

    Stream<MetricSnapshot> build() {
        return families.stream().map(Supplier::get);
    }
}
