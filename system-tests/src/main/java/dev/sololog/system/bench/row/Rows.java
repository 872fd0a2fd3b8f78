package dev.sololog.system.bench.row;

import dev.sololog.protocol.record.Compression;
import dev.sololog.system.bench.lab.Contender;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.load.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every row, by name. */
public final class Rows {
    /** Kafka has nothing like what these measure, or no part in it. */
    public static final List<String> SOLOLOG_ONLY = List.of(
            "embedded",
            "neighbours",
            "schedule",
            "registry",
            "import",
            "backup",
            "backup-lag",
            "remote",
            "restore",
            "take-over",
            "growth",
            "volume");

    /** Too slow to run unless named. */
    public static final List<String> ON_REQUEST = List.of("restore", "growth", "volume");

    /** Neighbours share a broker. Backlog restarts its broker, so it comes before the others' warm-up. */
    private static final List<String> FIRST_TO_RUN = List.of(
            "cold",
            "start",
            "embedded-cold",
            "embedded",
            "join",
            "partitions",
            "backlog",
            "small",
            "latency",
            "bulk",
            "zstd",
            "lz4",
            "durable",
            "durable-wide",
            "latency-all",
            "fetch",
            "fanout",
            "client",
            "commits",
            "transactions",
            "queue",
            "compact",
            "tool");

    private Rows() {}

    public static List<String> runningOrder() {
        return Stream.concat(FIRST_TO_RUN.stream(), all().keySet().stream())
                .distinct()
                .toList();
    }
    /** The rows that a contender takes part in. */
    public static Map<String, Row> of(Contender contender) {
        if (contender == Contender.BARE) {
            return Map.of(
                    "small",
                    new BareRow(SmallRow.FIGURE, Shape.SMALL),
                    "bulk",
                    new BareRow(BulkRow.FIGURE, Shape.BULK),
                    "durable",
                    new BareRow(DurableRow.ONE_PARTITION, Shape.durable(1)));
        }
        Map<String, Row> rows = all();
        if (contender == Contender.KAFKA) {
            SOLOLOG_ONLY.forEach(rows::remove);
        }
        return rows;
    }

    /** In the order of the report. */
    public static Map<String, Row> all() {
        Map<String, Row> rows = new LinkedHashMap<>();
        rows.put("cold", new ColdRow());
        rows.put("start", new StartRow());
        rows.put("embedded-cold", new EmbeddedColdRow());
        rows.put("embedded", new EmbeddedRow());
        rows.put("small", new SmallRow());
        rows.put("bulk", new BulkRow());
        rows.put("zstd", new CompressedRow(Compression.ZSTD));
        rows.put("lz4", new CompressedRow(Compression.LZ4));
        rows.put("durable", new DurableRow(Shape.durable(1), Durability.DEFAULT));
        rows.put("durable-wide", new DurableRow(Shape.durable(64), Durability.DEFAULT));
        rows.put("commits", new CommitsRow(Durability.DEFAULT));
        rows.put("fetch", new FetchRow());
        rows.put("fanout", new FanoutRow());
        rows.put("client", new ClientRow());
        rows.put("tls", new TlsRow());
        rows.put("latency", new LatencyRow(Durability.RELAXED, "1"));
        rows.put("latency-all", new LatencyRow(Durability.DEFAULT, "all"));
        rows.put("join", new JoinRow());
        rows.put("partitions", new PartitionsRow());
        rows.put("compact", new CompactRow());
        rows.put("tool", new ToolRow());
        rows.put("transactions", new TransactionsRow(Durability.DEFAULT));
        rows.put("cloud-durable-wide", new DurableRow(Shape.durable(64), Durability.CLOUD));
        rows.put("cloud-commits", new CommitsRow(Durability.CLOUD));
        rows.put("cloud-transactions", new TransactionsRow(Durability.CLOUD));
        rows.put("neighbours", new NeighboursRow());
        rows.put("queue", new QueueRow());
        rows.put("backlog", new BacklogRow());
        rows.put("schedule", new ScheduleRow());
        rows.put("registry", new RegistryRow());
        rows.put("import", new ImportRow());
        rows.put("backup", new BackupRow());
        rows.put("backup-lag", new BackupLagRow());
        rows.put("remote", new RemoteRow());
        rows.put("restore", new RestoreRow());
        rows.put("take-over", new TakeOverRow());
        rows.put("growth", new GrowthRow());
        rows.put("volume", new VolumeRow());
        return rows;
    }
}
