package dev.sololog.system.bench.lab;

import static java.util.Objects.requireNonNull;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Folders;
import dev.sololog.system.SolologProcess;
import dev.sololog.system.Wait;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawClient;
import dev.sololog.system.bench.load.RawProducer;
import dev.sololog.system.bench.load.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** A broker under test, and what rows do to it besides loading it. One thread owns it. */
public final class Subject implements AutoCloseable {
    private static final String FIRST_TOPIC = "first";

    private final BrokerProcess process;
    private final Plan plan;
    private @Nullable Admin admin;
    private boolean warm;

    public Subject(BrokerProcess process, Plan plan) {
        this.process = process;
        this.plan = plan;
    }

    public BrokerProcess process() {
        return process;
    }

    public Meter meter() {
        return new Meter(process.process().pid());
    }

    public RawClient connect() {
        return new RawClient(process.address());
    }

    /** Launches the broker, and returns the nanoseconds until it has acknowledged a record for a topic that it creates. */
    public long timeStart() {
        return timeStart(FIRST_TOPIC);
    }

    /** The same for partition 0 of a given topic, with {@code acks=all}. */
    public long timeStart(String topic) {
        closeAdmin();
        warm = false;
        RecordBatch record = Batches.of(1, 100);
        process.close();
        process.prepare();
        long startNanos = System.nanoTime();
        process.start();
        try (RawClient client = connect()) {
            process.process().await("the first acknowledgement", () -> {
                client.lookUp(topic);
                return client.tryProduce(topic, 0, (short) Shape.ACKS_ALL, record) == 0;
            });
            return System.nanoTime() - startNanos;
        }
    }

    public void stop() {
        closeAdmin();
        warm = false;
        process.stop();
    }

    /** Once for each start, gets the request path compiled. Kafka needs longer for that than a row's own warm-up. */
    public Subject warmUp() throws Exception {
        if (!warm) {
            create("warm-up", Shape.SMALL.partitions());
            try (RawProducer producer = new RawProducer(process.address(), "warm-up", Shape.SMALL)) {
                producer.run(plan.firstWarmUp(), plan.phaseBytes());
            }
            delete("warm-up");
            warm = true;
        }
        return this;
    }

    public void create(String topic, int partitions) throws ExecutionException, InterruptedException {
        create(topic, partitions, Map.of());
    }

    /** Returns once every partition is served. */
    public void create(String topic, int partitions, Map<String, String> settings)
            throws ExecutionException, InterruptedException {
        admin().createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                .all()
                .get();
        awaitServed(topic, partitions);
    }

    /** Asks about one partition first, since asking about thousands again and again would slow the broker. */
    public void awaitServed(String topic, int partitions) {
        try (RawClient client = connect()) {
            Wait.until(
                    "the partitions of " + topic,
                    () -> client.serves(topic, partitions - 1, partitions) && client.serves(topic, 0, partitions));
        }
    }

    public void configure(String topic, String key, String value) throws ExecutionException, InterruptedException {
        configure(new ConfigResource(ConfigResource.Type.TOPIC, topic), key, value);
    }

    /** The group's offset in partition 0, or -1. */
    public long committed(String group, String topic) throws ExecutionException, InterruptedException {
        var offset = admin().listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get()
                .get(new TopicPartition(topic, 0));
        return offset == null ? -1 : offset.offset();
    }

    /** Makes a share group begin at the oldest record. Kafka creates its coordinator's topic on the way. */
    public void startQueue(String group) throws ExecutionException, InterruptedException {
        admin().listConsumerGroupOffsets(group).all().get();
        configure(new ConfigResource(ConfigResource.Type.GROUP, group), "share.auto.offset.reset", "earliest");
    }

    private void configure(ConfigResource resource, String key, String value)
            throws ExecutionException, InterruptedException {
        var change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
        admin().incrementalAlterConfigs(Map.of(resource, List.of(change))).all().get();
    }

    /** Returns once the files have gone, so that neither their space nor their deletion burdens what comes next. */
    public void delete(String... topics) throws ExecutionException, InterruptedException, IOException {
        admin().deleteTopics(List.of(topics)).all().get();
        Wait.until(
                "the files of " + List.of(topics) + " to go",
                () -> Stream.of(topics)
                        .noneMatch(topic -> Stream.of(requireNonNull(
                                        process.dataFolder().toFile().list()))
                                .anyMatch(name -> name.startsWith(topic + "-"))));
        flush();
    }

    public void flush() throws IOException {
        PageCache.flush(process.dataFolder());
    }

    public Path partitionFolder(String topic) {
        return process.dataFolder().resolve(topic + "-0");
    }

    /** Appends about this many bytes to a topic, and returns the number of records. */
    public long fill(String topic, Shape shape, long bytes) throws IOException {
        try (RawProducer producer = new RawProducer(process.address(), topic, shape)) {
            return producer.run(Duration.ofMinutes(10), bytes) * shape.records();
        }
    }

    /** Appends one small record to every partition, with {@code acks=all}. */
    public void writeToEach(String topic, int partitions) throws IOException {
        long batchBytes = Batches.of(1, 100).sizeInBytes();
        fill(topic, new Shape(1, partitions, 1, 100, Shape.ACKS_ALL), partitions * batchBytes);
    }

    /** Reads the whole topic back. */
    public void checkCount(String topic, int partitions, long acknowledged) {
        try (RawClient client = connect()) {
            long read = IntStream.range(0, partitions)
                    .mapToLong(index -> client.count(topic, index, Long.MAX_VALUE))
                    .sum();
            if (read != acknowledged) {
                throw new IllegalStateException(
                        acknowledged + " records were acknowledged, but " + topic + " holds " + read);
            }
        }
    }

    /** Stops the broker in good order if it has JVM options, since a profiler writes its file at the exit. */
    @Override
    public void close() {
        closeAdmin();
        try (process) {
            if (process instanceof SolologProcess && !plan.solologJvmOptions().isEmpty() && process.isRunning()) {
                process.stop();
            }
        } finally {
            Folders.delete(process.folder());
        }
    }

    private Admin admin() {
        if (admin == null) {
            int timeoutMs = (int) Wait.PATIENCE.toMillis();
            admin = Admin.create(Map.of(
                    "bootstrap.servers",
                    process.bootstrap(),
                    "request.timeout.ms",
                    timeoutMs,
                    "default.api.timeout.ms",
                    timeoutMs));
        }
        return admin;
    }

    private void closeAdmin() {
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
