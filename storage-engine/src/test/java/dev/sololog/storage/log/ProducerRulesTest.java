package dev.sololog.storage.log;

import static dev.sololog.storage.log.Fixtures.KEEP;
import static dev.sololog.storage.log.Fixtures.durable;
import static dev.sololog.storage.log.Fixtures.from;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.Marker;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.disk.FakeDisk;
import dev.sololog.storage.log.LogException.Reason;
import dev.sololog.storage.producer.ProducerState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerRulesTest {
    private static final int MAX_PRODUCERS = 100;
    private static final long EXPIRY_MS = 60_000;

    private final FakeDisk disk = new FakeDisk(1);
    private TestStore store;

    @BeforeEach
    void open() throws IOException {
        store = new TestStore(
                disk,
                Path.of("/"),
                new StoreConfig(8, MAX_PRODUCERS, EXPIRY_MS, 1000, 60_000, Fixtures.TINY),
                Fixtures.CLEANER);
        store.create("t", durable(1 << 20, KEEP));
    }

    /** The offset, or the reason for the refusal. */
    private Object send(BatchBuilder batch) {
        AppendResult result = store.send("t", batch.build());
        assertThat(result.baseOffset() == -1).isEqualTo(result.refusal() != null);
        return result.refusal() == null ? result.baseOffset() : result.refusal().reason();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void answersTheLastFiveBatchesWithTheirOffsetsAfterAPowerCut(boolean checkpointed) throws IOException {
        IntStream.range(0, 7).forEach(sequence -> send(from(1, 0, sequence)));
        if (checkpointed) {
            store.store().checkpoint();
        }
        disk.cutPower();
        disk.restart();
        store.open();
        for (int sequence = 2; sequence < 7; sequence++) {
            assertThat(send(from(1, 0, sequence))).isEqualTo((long) sequence);
        }
        assertThat(send(from(1, 0, 1))).isEqualTo(Reason.OUT_OF_ORDER_SEQUENCE);
        assertThat(store.log("t").offsets().end()).isEqualTo(7);
    }

    @Test
    void believesAnUnknownOrExpiredProducerAtAnySequence() throws IOException {
        assertThat(send(from(1, 0, 7))).isEqualTo(0L);
        assertThat(send(from(1, 0, 20))).isEqualTo(Reason.OUT_OF_ORDER_SEQUENCE);
        store.clock.advance(EXPIRY_MS + 1);
        store.store().checkpoint();
        assertThat(send(from(1, 0, 20))).isEqualTo(1L);
    }

    @Test
    void aLongStopExpiresNoProducerBeforeItCanRepeatItsBatch() throws IOException {
        send(from(1, 0, 0));
        store.close();
        store.clock.advance(EXPIRY_MS + 1);
        store.open();
        assertThat(send(from(1, 0, 0))).isEqualTo(0L);
        store.store().checkpoint();
        assertThat(store.log("t").producers()).isEmpty();
    }

    @Test
    void aSecondCloseForgetsNoProducer() throws IOException {
        send(from(1, 0, 0));
        store.close();
        store.restart();
        assertThat(send(from(1, 0, 0))).isEqualTo(0L);
    }

    @Test
    void aHigherEpochBeginsAtZeroAndFencesTheLower() {
        send(from(1, 1, 0));
        assertThat(send(from(1, 2, 3))).isEqualTo(Reason.OUT_OF_ORDER_SEQUENCE);
        assertThat(send(from(1, 2, 0))).isEqualTo(1L);
        assertThat(send(from(1, 1, 1))).isEqualTo(Reason.STALE_PRODUCER_EPOCH);
    }

    @Test
    void sequencesWrap() {
        send(from(1, 0, Integer.MAX_VALUE));
        assertThat(send(from(1, 0, 0))).isEqualTo(1L);
    }

    @Test
    void batchesOfOneAppendAreCheckedAgainstEachOther() {
        List<RecordBatch> batches = Stream.of(0, 1, 1, 3, 2)
                .map(sequence -> from(1, 0, sequence).build())
                .toList();
        assertThat(store.log("t").append(batches, Origin.CLIENT))
                .extracting(AppendResult::baseOffset)
                .containsExactly(0L, 1L, 1L, -1L, 2L);
    }

    @Test
    void transactionalRecordsNeedAnOpenTransactionAndStayUnstableUntilTheMarkerIsDurable() {
        Log log = store.log("t");
        assertThat(send(from(1, 0, 0).transactional())).isEqualTo(Reason.INVALID_TRANSACTION_STATE);
        log.admit(1, (short) 0);
        assertThat(send(from(1, 0, 0).transactional())).isEqualTo(0L);
        assertThat(send(from(1, 0, 1))).isEqualTo(Reason.INVALID_TRANSACTION_STATE);
        log.append(Marker.COMMIT.toBatch(1, (short) 0, 1));
        assertThat(log.offsets()).isEqualTo(new Offsets(0, 0, 1, 2));
        assertThat(send(from(1, 0, 1).transactional())).isEqualTo(Reason.INVALID_TRANSACTION_STATE);
        assertThat(log.offsets()).isEqualTo(new Offsets(0, 2, 2, 2));
    }

    @Test
    void stateIsBoundedButKeepsOpenTransactions() throws IOException {
        store.log("t").admit(0, (short) 0);
        send(from(0, 0, 0).transactional());
        LongStream.range(1, 5000).forEach(producer -> send(from(producer, 0, 0)));
        assertThat(store.log("t").producers())
                .hasSize(MAX_PRODUCERS)
                .extracting(ProducerState::id)
                .contains(0L, 4999L);
        store.clock.advance(EXPIRY_MS + 1);
        store.restart();
        assertThat(store.log("t").producers()).extracting(ProducerState::id).containsExactly(0L);
    }

    @Test
    void aDeletedLogGivesItsShareBack() throws IOException {
        for (int round = 0; round < 2; round++) {
            LongStream.range(0, MAX_PRODUCERS).forEach(producer -> send(from(producer, 0, 0)));
            assertThat(store.log("t").producers()).hasSize(MAX_PRODUCERS);
            store.remove("t");
            store.create("t", durable(1 << 20, KEEP));
        }
    }
}
