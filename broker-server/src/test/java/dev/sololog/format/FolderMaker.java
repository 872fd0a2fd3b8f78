package dev.sololog.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.sololog.protocol.Uuids;
import dev.sololog.storage.time.SystemClock;
import dev.sololog.testkit.OfficialClients;
import dev.sololog.testkit.SecuredClients;
import dev.sololog.testkit.ShareClient;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WebClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;

/**
 * Makes a data folder with every kind of lasting state, in the folder that its argument names, and its backup beside that.
 * It made {@code format-2}, and is kept to make the folder of a later format: a stored folder is never made again. Each broker starts on a copy taken
 * while the one before it ran, which to it looks like a crash.
 */
final class FolderMaker {
    static final Map<ClientQuotaEntity, Map<String, Double>> QUOTAS = Map.of(
            new ClientQuotaEntity(Map.of("user", "alice", "client-id", "shop")),
                    Map.of("producer_byte_rate", 1e6, "request_percentage", 12.5),
            new ClientQuotaEntity(Map.of("ip", "192.0.2.1")), Map.of("connection_creation_rate", 10.0));

    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    private final SystemClock clock = StoredFolder.clockAt(StoredFolder.MADE_AT);
    private TestBroker broker;

    public static void main(String[] arguments) throws Exception {
        new FolderMaker().make(Files.createTempDirectory("folder-maker"), Path.of(arguments[0]));
    }

    private void make(Path scratch, Path result) throws Exception {
        try (clock) {
            broker = StoredFolder.start(scratch.resolve("0"), clock, WebClient.ANY_PORT);
            addMetadata();
            addQuotas();
            addSchemas();
            addRecords();
            crash(scratch.resolve("0"), scratch.resolve("1"));
            send("orders", 0, null, "in epoch 1", "compression.type=zstd");
            endTransactions();
            Path backup = scratch.resolve("backup");
            crash(scratch.resolve("1"), scratch.resolve("2"), "backup.url=" + backup.toUri());
            send("orders", 0, null, "in epoch 2", "compression.type=gzip");
            clock.advanceWall(Duration.ofMinutes(2).toMillis());
            broker.broker().services().catchUpWithClock();
            workOnJobs();
            copyAmidWork(scratch.resolve("2"), result);
            broker.close();
            StoredFolder.copy(backup, Path.of(result + "-backup"));
        }
    }

    private void crash(Path folder, Path next, String... settings) throws Exception {
        broker.broker().services().catchUpWithClock();
        StoredFolder.copy(folder, next);
        broker.close();
        broker = StoredFolder.start(next, clock, settings);
    }

    private void addMetadata() throws Exception {
        broker.createTopic("orders", 2, "retention.ms=-1");
        broker.createTopic("prices", 1, "cleanup.policy=compact", "segment.ms=60000", "min.cleanable.dirty.ratio=0");
        broker.createTopic("later", 1, "schedule.target.topic=due");
        for (String topic : List.of("due", "payments", "journaled", "deleted")) {
            broker.createTopic(topic, 1, "retention.ms=-1");
        }
        broker.admin().deleteTopics(List.of("deleted")).all().get();
        setForBroker("", "log.retention.bytes", "123456789");
        setForBroker("0", "message.max.bytes", "2000000");
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        broker.admin()
                .alterUserScramCredentials(List.of(
                        new UserScramCredentialUpsertion("alice", scram, "alice-secret"),
                        new UserScramCredentialUpsertion("admin", scram, "admin-secret")))
                .all()
                .get();
        broker.admin()
                .createAcls(SecuredClients.acls(StoredFolderChecks.ACLS))
                .all()
                .get();
    }

    private void setForBroker(String id, String key, String value) throws Exception {
        OfficialClients.alter(broker.admin(), new ConfigResource(ConfigResource.Type.BROKER, id), key, value);
    }

    private void addQuotas() throws Exception {
        broker.admin()
                .alterClientQuotas(QUOTAS.entrySet().stream()
                        .map(quota -> new ClientQuotaAlteration(
                                quota.getKey(),
                                quota.getValue().entrySet().stream()
                                        .map(limit -> new ClientQuotaAlteration.Op(limit.getKey(), limit.getValue()))
                                        .toList()))
                        .toList())
                .all()
                .get();
    }

    private void addSchemas() {
        WebClient web = StoredFolder.asAdmin(broker);
        register(web, "address", "AVRO", "{'type':'record','name':'Address','fields':[]}", "");
        register(
                web,
                "orders-value",
                "AVRO",
                "{'type':'record','name':'Order','fields':[{'name':'to','type':'Address'}]}",
                "{'name':'Address','subject':'address','version':1}");
        register(web, "prices-value", "PROTOBUF", "syntax = 'proto3'; message Price { int64 cents = 1; }", "");
        register(web, "retired", "JSON", "{'type':'object'}", "");
        register(web, "gone", "AVRO", "'int'", "");
        for (String deleted : List.of("retired", "gone", "gone?permanent=true")) {
            web.send("DELETE", "/registry/subjects/" + deleted, "");
        }
        web.send("PUT", "/registry/config/orders-value", "{'compatibility':'FULL'}");
    }

    /** Gives the id. */
    static int register(WebClient web, String subject, String type, String schema, String reference) {
        String body = "{'schemaType':'%s','schema':'%s','references':[%s]}"
                .formatted(type, schema.replace("'", "\\'"), reference);
        WebClient.Reply reply = web.send("POST", "/registry/subjects/" + subject + "/versions", body);
        return (int) requireNonNull(reply.at("id"), reply.body());
    }

    /** Sets up the share group "workers" for the topic "jobs", whose id it gives. */
    static Uuid createQueue(TestBroker broker) throws Exception {
        Uuid jobs = Uuid.fromString(Uuids.toBase64(broker.createTopic("jobs", 1, "retention.ms=-1")));
        broker.createTopic("dlq.jobs", 1, "retention.ms=-1", "errors.deadletterqueue.group.enable=true");
        for (var setting : Map.of(
                        "share.auto.offset.reset",
                        "earliest",
                        "share.delivery.count.limit",
                        "3",
                        "errors.deadletterqueue.topic.name",
                        "dlq.jobs",
                        "errors.deadletterqueue.copy.record.enable",
                        "true")
                .entrySet()) {
            OfficialClients.alter(
                    broker.admin(),
                    new ConfigResource(ConfigResource.Type.GROUP, "workers"),
                    setting.getKey(),
                    setting.getValue());
        }
        return jobs;
    }

    private void workOnJobs() throws Exception {
        Uuid jobs = createQueue(broker);
        for (String job : List.of("accepted", "released", "rejected")) {
            send("jobs", 0, null, job);
        }
        try (ShareClient worker = new ShareClient(broker.port(), "workers", "jobs", jobs)) {
            worker.heartbeat(List.of());
            worker.fetch(List.of("wait=10000"));
            worker.acknowledge(List.of("0-2:accept,release,reject"));
        }
        await().until(() -> !broker.readValues("dlq.jobs", 0).isEmpty());
        send("jobs", 0, null, "untouched");
    }

    private void addRecords() throws Exception {
        send("orders", 0, null, "in epoch 0");
        send("orders", 1, null, "deleted");
        send("orders", 1, null, "kept");
        broker.admin()
                .deleteRecords(Map.of(new TopicPartition("orders", 1), RecordsToDelete.beforeOffset(1)))
                .all()
                .get();
        send("prices", 0, "tea", "1");
        send("prices", 0, "jam", "2");
        send("prices", 0, "tea", "3");
        send("prices", 0, "jam", null);
        try (KafkaProducer<String, String> producer = broker.producer()) {
            for (String delay : List.of("P30D", "PT1S")) {
                ProducerRecord<String, String> record = record("later", 0, null, "after " + delay);
                record.headers().add("deliver-after", delay.getBytes(UTF_8));
                producer.send(record).get();
            }
        }
    }

    private void endTransactions() throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer("transactional.id=ended")) {
            producer.initTransactions();
            pay(producer, "committed", 1);
            producer.commitTransaction();
            pay(producer, "aborted", 2);
            producer.abortTransaction();
        }
    }

    @SuppressWarnings("removal") // The only way to name a group without joining it.
    private void pay(KafkaProducer<String, String> producer, String value, long offset) throws Exception {
        producer.beginTransaction();
        producer.send(record("payments", 0, null, value)).get();
        producer.sendOffsetsToTransaction(
                Map.of(ORDERS, new OffsetAndMetadata(offset, value)), new ConsumerGroupMetadata("payer"));
    }

    private void copyAmidWork(Path folder, Path result) throws Exception {
        try (var classic =
                        broker.consumer("group.id=classic", "enable.auto.commit=false", "session.timeout.ms=1800000");
                var modern = broker.consumer("group.id=modern", "enable.auto.commit=false", "group.protocol=consumer");
                var producer = broker.producer("transactional.id=open", "transaction.timeout.ms=3600000")) {
            joinAndCommit(classic, 1);
            joinAndCommit(modern, 2);
            producer.initTransactions();
            pay(producer, "open", 3);
            send("journaled", 0, null, "only in the journal");
            StoredFolder.copy(folder, result);
            // As a power cut may leave it, since only the journal was synced.
            Files.write(result.resolve("journaled-0/00000000000000000000.log"), new byte[0]);
        }
    }

    private static void joinAndCommit(KafkaConsumer<String, String> consumer, long offset) {
        consumer.subscribe(List.of("orders"));
        for (int read = 0; read < 4; ) {
            read += consumer.poll(Duration.ofMillis(100)).count();
        }
        consumer.commitSync(Map.of(ORDERS, new OffsetAndMetadata(offset, "a note")));
    }

    private void send(String topic, int partition, String key, String value, String... settings) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer(settings)) {
            producer.send(record(topic, partition, key, value)).get();
        }
    }

    private ProducerRecord<String, String> record(String topic, int partition, String key, String value) {
        return new ProducerRecord<>(topic, partition, clock.wallMs(), key, value);
    }
}
