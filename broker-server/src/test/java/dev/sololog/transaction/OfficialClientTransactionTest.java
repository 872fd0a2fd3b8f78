package dev.sololog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sololog.storage.time.Latencies;
import dev.sololog.testkit.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidRegularExpression;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions as the official Java client makes and inspects them. */
class OfficialClientTransactionTest {
    private static final TopicPartition FIRST = new TopicPartition("t", 0);

    private TestBroker broker;

    @BeforeEach
    void start(@TempDir Path folder) {
        broker = new TestBroker(folder);
        broker.createTopic("t", 4);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "relaxed"})
    void readersSeeWhatWasCommittedAndNothingElse(String durability) {
        broker.restart("log.durability=" + durability);
        try (KafkaProducer<String, String> producer = producer("id")) {
            for (String value : List.of("kept", "aborted", "kept too", "open")) {
                begin(producer, value);
                if (value.equals("aborted")) {
                    producer.abortTransaction();
                } else if (!value.equals("open")) {
                    producer.commitTransaction();
                }
            }
            assertThat(committed(0)).containsExactly("kept", "kept too");
            assertThat(committed(3)).containsExactly("kept", "kept too");
            assertThat(broker.readAll("t", 0)).hasSize(4);
        }
    }

    @Test
    void aTransactionCostsFourSyncs() {
        broker.restart("log.flush.scheduler.interval.ms=3600000");
        try (KafkaProducer<String, String> producer = producer("id")) {
            List<Long> syncs = new ArrayList<>();
            for (int round = 0; round < 10; round++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("t", 0, null, "one"));
                producer.commitTransaction();
                Latencies rounds = broker.broker().services().logManager().syncLatencies();
                syncs.add(IntStream.range(0, Latencies.BUCKETS)
                        .mapToLong(rounds::count)
                        .sum());
            }
            assertThat(syncs.get(9) - syncs.get(0)).isEqualTo(9 * 4);
        }
    }

    @Test
    void anOpenTransactionGoesOnAfterARestart() {
        try (KafkaProducer<String, String> producer = producer("id")) {
            begin(producer, "before");
            broker.restart();
            producer.send(new ProducerRecord<>("t", 0, null, "after"));
            producer.commitTransaction();
        }
        assertThat(committed(0)).containsExactly("before", "after");
    }

    @Test
    void batchesThatAreLargeAndInFlightTogetherKeepTheirOrder() {
        List<String> values = IntStream.range(0, 40)
                .mapToObj(i -> i + "x".repeat(i % 3 * 150_000))
                .toList();
        try (KafkaProducer<String, String> producer = producer("id")) {
            for (int from = 0; from < values.size(); from += 10) {
                producer.beginTransaction();
                values.subList(from, from + 10)
                        .forEach(value -> producer.send(new ProducerRecord<>("t", 0, null, value)));
                producer.commitTransaction();
            }
        }
        assertThat(committed(0).equals(values)).isTrue();
    }

    @Test
    void aSuccessorShutsOutTheProducerAndAbortsItsTransaction() {
        try (KafkaProducer<String, String> zombie = producer("id")) {
            begin(zombie, "zombie");
            try (KafkaProducer<String, String> successor = producer("id")) {
                begin(successor, "successor");
                successor.commitTransaction();
            }
            assertThatThrownBy(zombie::commitTransaction)
                    .isInstanceOfAny(ProducerFencedException.class, InvalidProducerEpochException.class);
        }
        assertThat(committed(0)).containsExactly("successor");
    }

    @Test
    void aProducerWhoseTransactionTimedOutAbortsAndCarriesOn() {
        try (KafkaProducer<String, String> producer =
                broker.producer("transactional.id=id", "transaction.timeout.ms=1000")) {
            producer.initTransactions();
            begin(producer, "slow");
            await().until(() -> describe("id").state() == TransactionState.COMPLETE_ABORT);
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>("t", 0, null, "late"))
                            .get())
                    .hasCauseInstanceOf(InvalidProducerEpochException.class);
            producer.abortTransaction();
            begin(producer, "quick");
            producer.commitTransaction();
        }
        assertThat(committed(0)).containsExactly("quick");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void stagedOffsetsHoldUpTheNextOwnerUntilTheyCommit(String protocol) {
        Map<TopicPartition, OffsetAndMetadata> offsets = Map.of(FIRST, new OffsetAndMetadata(1));
        try (KafkaProducer<String, String> producer = producer("id")) {
            begin(producer, "output");
            ConsumerGroupMetadata departed;
            try (KafkaConsumer<String, String> first = member(protocol)) {
                departed = first.groupMetadata();
                producer.sendOffsetsToTransaction(offsets, departed);
            }
            try (KafkaConsumer<String, String> next = member(protocol)) {
                assertThatThrownBy(() -> next.committed(Set.of(FIRST), Duration.ofMillis(200)))
                        .isInstanceOf(TimeoutException.class);
                producer.commitTransaction();
                assertThat(next.committed(Set.of(FIRST))).isEqualTo(offsets);

                producer.beginTransaction();
                assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets, departed))
                        .isInstanceOf(CommitFailedException.class);
                producer.abortTransaction();
            }
        }
    }

    private KafkaConsumer<String, String> member(String protocol) {
        KafkaConsumer<String, String> consumer =
                broker.consumer("group.id=g", "group.protocol=" + protocol, "enable.auto.commit=false");
        consumer.subscribe(List.of("t"));
        await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
            consumer.poll(Duration.ofMillis(20));
            return !consumer.assignment().isEmpty();
        });
        return consumer;
    }

    @Test
    void toolsSeeWhatHoldsTheStableOffsetBack() throws Exception {
        try (KafkaProducer<String, String> open = producer("orders-1");
                KafkaProducer<String, String> done = producer("billing")) {
            begin(done, "done");
            done.commitTransaction();
            begin(open, "open");

            TransactionDescription described = describe("orders-1");
            assertThat(described.state()).isEqualTo(TransactionState.ONGOING);
            assertThat(described.topicPartitions()).hasSize(4).contains(FIRST);
            assertThat(broker.admin()
                            .describeProducers(List.of(FIRST))
                            .partitionResult(FIRST)
                            .get()
                            .activeProducers())
                    .filteredOn(
                            producer -> producer.currentTransactionStartOffset().isPresent())
                    .singleElement()
                    .satisfies(producer -> {
                        assertThat(producer.producerId()).isEqualTo(described.producerId());
                        assertThat(producer.currentTransactionStartOffset()).hasValue(2);
                    });
            assertThatThrownBy(() -> describe("nobody")).hasCauseInstanceOf(TransactionalIdNotFoundException.class);

            assertThat(list(new ListTransactionsOptions())).containsExactlyInAnyOrder("orders-1", "billing");
            assertThat(list(new ListTransactionsOptions().filterStates(List.of(TransactionState.COMPLETE_COMMIT))))
                    .containsExactly("billing");
            assertThat(list(new ListTransactionsOptions().filterProducerIds(List.of(described.producerId()))))
                    .containsExactly("orders-1");
            assertThat(list(new ListTransactionsOptions().filterOnDuration(0))).containsExactly("orders-1");
            assertThat(list(new ListTransactionsOptions().filterOnDuration(3_600_000)))
                    .isEmpty();
            assertThat(list(new ListTransactionsOptions().filterOnTransactionalIdPattern("ord.*")))
                    .containsExactly("orders-1");
            assertThatThrownBy(() -> list(new ListTransactionsOptions().filterOnTransactionalIdPattern("(")))
                    .hasCauseInstanceOf(InvalidRegularExpression.class);

            broker.admin().forceTerminateTransaction("orders-1").result().get();
            assertThat(describe("orders-1").state()).isEqualTo(TransactionState.EMPTY);
            assertThat(committed(0)).containsExactly("done");
        }
    }

    private KafkaProducer<String, String> producer(String id) {
        KafkaProducer<String, String> producer = broker.producer("transactional.id=" + id);
        producer.initTransactions();
        return producer;
    }

    private static void begin(KafkaProducer<String, String> producer, String value) {
        producer.beginTransaction();
        for (int partition = 0; partition < 4; partition++) {
            producer.send(new ProducerRecord<>("t", partition, null, value));
        }
        producer.flush();
    }

    private List<String> committed(int partition) {
        return broker.readValues("t", partition, "isolation.level=read_committed");
    }

    private TransactionDescription describe(String id) throws Exception {
        return broker.admin().describeTransactions(List.of(id)).description(id).get();
    }

    private List<String> list(ListTransactionsOptions options) throws Exception {
        return broker.admin().listTransactions(options).all().get().stream()
                .map(TransactionListing::transactionalId)
                .toList();
    }
}
