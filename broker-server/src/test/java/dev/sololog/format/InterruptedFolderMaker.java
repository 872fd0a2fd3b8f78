package dev.sololog.format;

import static org.awaitility.Awaitility.await;

import dev.sololog.storage.time.SystemClock;
import dev.sololog.testkit.ShareClient;
import dev.sololog.testkit.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;

/**
 * Makes a data folder with the state that lasts only a moment, as a crash leaves it, in the folder that its argument
 * names. It made {@code format-2-interrupted}. {@link FolderMaker} makes the lasting state.
 */
final class InterruptedFolderMaker {
    private final SystemClock clock = StoredFolder.clockAt(StoredFolder.MADE_AT);
    private final StallingDisk disk = new StallingDisk();
    private final TestBroker broker;

    private InterruptedFolderMaker(Path folder) {
        broker = StoredFolder.start(folder, disk.disk(), clock);
    }

    public static void main(String[] arguments) throws Throwable {
        Path folder = Files.createTempDirectory("folder-maker");
        InterruptedFolderMaker maker = new InterruptedFolderMaker(folder);
        maker.mixAGroup();
        maker.stallACompaction();
        maker.keepAJournal();
        maker.stallADelivery();
        maker.stallADeadLetter();
        maker.stallACommit();
        Path result = StoredFolder.copy(folder, Path.of(arguments[0]));
        // As a failed fsync may leave it.
        Files.write(result.resolve("failed-0/00000000000000000000.log"), new byte[0]);
        Runtime.getRuntime().halt(0); // A broker with stalled threads cannot close.
    }

    /** One member of each protocol, as in a rolling upgrade. */
    private void mixAGroup() {
        broker.createTopic("orders", 2);
        List<KafkaConsumer<String, String>> members = new ArrayList<>();
        for (String protocol : List.of("session.timeout.ms=1800000", "group.protocol=consumer")) {
            KafkaConsumer<String, String> member = broker.consumer("group.id=mixed", protocol);
            member.subscribe(List.of("orders"));
            members.add(member);
            await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
                members.forEach(each -> each.poll(Duration.ofMillis(50)));
                return members.stream().allMatch(each -> each.assignment().size() == 2 / members.size());
            });
        }
    }

    private void stallACompaction() throws Throwable {
        broker.createTopic("prices", 1, "cleanup.policy=compact", "segment.ms=60000", "min.cleanable.dirty.ratio=0");
        send(record("prices", "tea", "1"), record("prices", "jam", "2"), record("prices", "tea", "3"));
        disk.stallAfterSwapIn("prices-0", () -> {
            clock.advanceWall(Duration.ofMinutes(2).toMillis());
            new Thread(broker.broker().services().cleaner()::catchUp).start();
        });
    }

    private void keepAJournal() throws Exception {
        broker.createTopic("failed", 1, "retention.ms=-1");
        send(record("failed", null, "only in a kept journal"));
        disk.failSyncsIn("failed-0");
        broker.broker().services().logManager().checkpoint();
    }

    private void stallADelivery() throws Throwable {
        broker.createTopic("due", 1, "retention.ms=-1");
        broker.createTopic("later", 1, "schedule.target.topic=due");
        disk.stallAfterWriteTo("due-0", () -> send(record("later", null, "delivered")));
    }

    private void stallADeadLetter() throws Throwable {
        Uuid jobs = FolderMaker.createQueue(broker);
        send(record("jobs", null, "rejected"), record("jobs", null, "held"));
        ShareClient worker = new ShareClient(broker.port(), "workers", "jobs", jobs);
        worker.heartbeat(List.of());
        worker.fetch(List.of("wait=10000"));
        disk.stallAfterWriteTo("dlq.jobs-0", () -> worker.acknowledge(List.of("0-0:reject")));
    }

    /** The commit is decided, and only the first of its two markers is written. This stops the sync thread. */
    private void stallACommit() throws Throwable {
        KafkaProducer<String, String> producer = broker.producer("transactional.id=decided");
        producer.initTransactions();
        producer.beginTransaction();
        for (String topic : List.of("credits", "debits")) {
            broker.createTopic(topic, 1, "retention.ms=-1");
            producer.send(record(topic, null, "decided")).get();
        }
        disk.stallAfterWriteTo("credits-0", new Thread(producer::commitTransaction)::start);
    }

    @SafeVarargs
    private void send(ProducerRecord<String, String>... records) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer()) {
            for (ProducerRecord<String, String> record : records) {
                producer.send(record).get();
            }
        }
    }

    private ProducerRecord<String, String> record(String topic, String key, String value) {
        return new ProducerRecord<>(topic, 0, clock.wallMs(), key, value);
    }
}
