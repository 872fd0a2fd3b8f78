package dev.sololog.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.sololog.storage.time.SystemClock;
import dev.sololog.testkit.OfficialClients;
import dev.sololog.testkit.ShareClient;
import dev.sololog.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every release must finish the work that a crash of format 2 interrupted. If this fails, mend the code and never the folder. */
class InterruptedFormatTwoTest {
    private static final Path STORED = Path.of("src/test/data/format-2-interrupted");

    private final SystemClock clock = StoredFolder.clockAt(StoredFolder.MADE_AT.plus(Duration.ofMinutes(10)));
    private TestBroker broker;

    @BeforeEach
    void openACopy(@TempDir Path scratch) throws IOException {
        broker = StoredFolder.start(StoredFolder.copy(STORED, scratch.resolve("data")), clock);
        broker.broker().services().catchUpWithClock();
    }

    @AfterEach
    void close() {
        try (clock) {
            broker.close();
        }
    }

    @Test
    void aGroupWithAMemberOfEachProtocol() throws Exception {
        var group = broker.admin()
                .describeConsumerGroups(List.of("mixed"))
                .all()
                .get()
                .get("mixed");

        assertThat(group.groupState()).isEqualTo(GroupState.STABLE);
        assertThat(group.members())
                .extracting(
                        member -> member.upgraded().orElseThrow(),
                        member -> member.assignment().topicPartitions().size())
                .containsExactlyInAnyOrder(tuple(false, 1), tuple(true, 1));
    }

    @Test
    void aCompactedCopyThatWasNotYetSwappedIn() {
        assertThat(STORED.resolve("prices-0")).isDirectoryContaining("glob:**.swap");
        assertThat(broker.readAll("prices", 0))
                .extracting(ConsumerRecord::offset, ConsumerRecord::value)
                .containsExactly(tuple(1L, "2"), tuple(2L, "3"));
    }

    @Test
    void aJournalThatWasKeptAfterAFailedSync() {
        assertThat(STORED.resolve("journal.kept.0")).exists();
        assertThat(STORED.resolve("failed-0/00000000000000000000.log")).isEmptyFile();
        assertThat(broker.readValues("failed", 0)).containsExactly("only in a kept journal");
    }

    @Test
    void aDeliveryThatWasWrittenAndNotYetRecorded() {
        assertThat(STORED.resolve("due-0/00000000000000000000.log")).isNotEmptyFile();
        assertThat(broker.readValues("due", 0)).containsExactly("delivered");
    }

    @Test
    void aDeadLetterThatWasWrittenAndNotYetRecorded() throws Exception {
        assertThat(STORED.resolve("dlq.jobs-0/00000000000000000000.log")).isNotEmptyFile();
        Uuid jobs = OfficialClients.topicId(broker.admin(), "jobs");
        try (ShareClient worker = new ShareClient(broker.port(), "workers", "jobs", jobs)) {
            worker.heartbeat(List.of());
            assertThat(worker.fetch(List.of("wait=10000"))).startsWith("1-1x");
            worker.acknowledge(List.of("1-1:reject"));
        }

        await().untilAsserted(() -> assertThat(broker.readValues("dlq.jobs", 0)).containsExactly("rejected", "held"));
    }

    @Test
    void aCommitThatHadWrittenOneOfItsMarkers() throws IOException {
        assertThat(Files.size(STORED.resolve("credits-0/00000000000000000000.log")))
                .isGreaterThan(Files.size(STORED.resolve("debits-0/00000000000000000000.log")));
        for (String topic : List.of("credits", "debits")) {
            await().untilAsserted(() -> assertThat(broker.readValues(topic, 0, "isolation.level=read_committed"))
                    .containsExactly("decided"));
        }
    }
}
