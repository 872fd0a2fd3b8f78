package dev.sololog.transaction;

import static dev.sololog.transaction.Simulation.CALLER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.group.Commit;
import dev.sololog.partition.Admissions;
import dev.sololog.partition.AppendQueue;
import dev.sololog.partition.PartitionRef;
import dev.sololog.partition.ProduceService;
import dev.sololog.partition.Write;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.BatchBuilder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A transactional producer of either protocol, which calls a {@link Simulation}'s services. */
final class SimulatedProducer {
    Producer held;

    private final Simulation broker;
    private final String id;
    private final boolean bumps;
    private final Map<String, Integer> sequences = new HashMap<>();

    SimulatedProducer(Simulation broker, String id, int protocol) {
        this.broker = broker;
        this.id = id;
        this.bumps = protocol == 2;
        this.held = broker.finish(init(Producer.NONE));
    }

    CompletableFuture<Producer> init(Producer claimed) {
        return coordinator().initProducer(CALLER, id, Simulation.TIMEOUT_MS, claimed);
    }

    /** Sends the value to each partition of "t", and waits for the acknowledgements. */
    void write(String value) {
        broker.finish(send("t", value).answered());
    }

    /** Fails the answer if any partition refuses. */
    ProduceService.Progress send(String topic, String value) {
        List<PartitionRef> partitions = IntStream.range(
                        0, broker.services.topics().require(topic).logs().size())
                .mapToObj(index -> PartitionRef.named(topic, index))
                .toList();
        if (!bumps) {
            assertThat(broker.finish(coordinator().addPartitions(CALLER, id, held, partitions)))
                    .containsOnly(ErrorCode.NONE);
        }
        int sequence = sequences.merge(topic + held, 1, Integer::sum) - 1;
        List<Write> writes = partitions.stream()
                .map(partition -> new Write(partition, batch(sequence, value)))
                .toList();
        AppendQueue queue = new AppendQueue();
        ProduceService.Progress progress =
                broker.services.produce().produce(CALLER, new Admissions.Claim(id, bumps), writes, true, queue);
        queue.flush();
        return new ProduceService.Progress(
                progress.applied(), progress.answered().thenRun(() -> requireStored(writes)));
    }

    private static void requireStored(List<Write> writes) {
        for (Write write : writes) {
            if (write.error() != null) {
                throw write.error();
            }
        }
    }

    private ByteBuffer batch(int sequence, String value) {
        return new BatchBuilder()
                .producer(held.id(), held.epoch(), sequence)
                .transactional()
                .add(broker.clock.wallMs(), value.getBytes(UTF_8), value.getBytes(UTF_8))
                .build()
                .bytes();
    }

    void stage(long offset) {
        if (!bumps) {
            broker.finish(coordinator().addOffsets(CALLER, id, held, Simulation.GROUP.groupId()));
        }
        List<Commit> commits = List.of(new Commit(Simulation.INPUT, 0, offset, -1, ""));
        assertThat(broker.finish(coordinator().commitOffsets(CALLER, id, held, Simulation.GROUP, commits, bumps)))
                .containsExactly(ErrorCode.NONE);
    }

    CompletableFuture<Producer> askToEnd(boolean commit) {
        return coordinator().end(CALLER, id, held, commit, bumps);
    }

    void end(boolean commit) {
        held = broker.finish(askToEnd(commit));
    }

    private TransactionCoordinator coordinator() {
        return broker.services.transactions();
    }
}
