package dev.sololog.system.ecosystem;

import dev.sololog.system.Running;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.DescribeProducersResult.PartitionProducerState;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;

/** Feeds 0, 1, 2... to an exactly-once program that reads topic "in" and writes one record for each to "out". */
final class NumberFeed {
    private static final int PARTITIONS = 2;

    private final TopicView topics;
    private int count;

    NumberFeed(TopicView topics) {
        this.topics = topics;
        topics.create("in", PARTITIONS);
        topics.create("out", PARTITIONS);
    }

    int count() {
        return count;
    }

    void feed(int more) {
        topics.write(
                "in",
                IntStream.range(count, count + more).mapToObj(Integer::toString).toList());
        count += more;
    }

    /** Waits for as many distinct results as there are numbers, and returns the results with any repeats. */
    List<String> awaitResults(Running program) {
        program.await(
                count + " committed results",
                () -> topics.values("out").stream().distinct().count() >= count);
        return topics.values("out");
    }

    /** Leaves the program stopped by SIGSTOP at a moment when it has written output and not committed it. */
    void freezeInATransaction(Running program) {
        program.await("an open transaction", () -> {
            feed(20);
            if (!hasOpenTransaction()) {
                return false;
            }
            program.signal("STOP");
            if (!mayBeCommitting() && hasOpenTransaction()) {
                return true;
            }
            program.signal("CONT");
            return false;
        });
    }

    /** Streams adds its offsets to a transaction, and has the answer, before it asks to commit. */
    private boolean mayBeCommitting() {
        List<String> ids = TopicView.result(topics.admin().listTransactions().all()).stream()
                .map(TransactionListing::transactionalId)
                .toList();
        return TopicView.result(topics.admin().describeTransactions(ids).all()).values().stream()
                .filter(transaction -> writes(transaction, "out"))
                .anyMatch(transaction ->
                        transaction.state() != TransactionState.ONGOING || writes(transaction, "__consumer_offsets"));
    }

    private static boolean writes(TransactionDescription transaction, String topic) {
        return transaction.topicPartitions().stream()
                .anyMatch(partition -> partition.topic().equals(topic));
    }

    private boolean hasOpenTransaction() {
        List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition("out", index))
                .toList();
        Map<TopicPartition, PartitionProducerState> states =
                TopicView.result(topics.admin().describeProducers(partitions).all());
        return states.values().stream()
                .flatMap(state -> state.activeProducers().stream())
                .anyMatch(producer -> producer.currentTransactionStartOffset().isPresent());
    }
}
