package dev.sololog.security.sample;

import static dev.sololog.security.sample.SampleRequests.holding;

import java.util.List;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopicCollection;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;

/** Requests about transactions and producers. */
final class TransactionSamples {
    /** A producer id that no broker has given out. */
    private static final long STRANGER = 1L << 40;

    private TransactionSamples() {}

    static List<Sample> about(String name) {
        return List.of(
                new Sample(
                        new InitProducerIdRequestData().setTransactionalId(name).setTransactionTimeoutMs(60_000), 5),
                new Sample(
                        new AddPartitionsToTxnRequestData()
                                .setV3AndBelowTransactionalId(name)
                                .setV3AndBelowProducerId(STRANGER)
                                .setV3AndBelowTopics(holding(
                                        new AddPartitionsToTxnTopicCollection(),
                                        new AddPartitionsToTxnTopic()
                                                .setName(name)
                                                .setPartitions(List.of(0)))),
                        3),
                new Sample(
                        new AddOffsetsToTxnRequestData()
                                .setTransactionalId(name)
                                .setProducerId(STRANGER)
                                .setGroupId(name),
                        4),
                new Sample(
                        new TxnOffsetCommitRequestData()
                                .setTransactionalId(name)
                                .setProducerId(STRANGER)
                                .setGroupId(name)
                                .setTopics(List.of(new TxnOffsetCommitRequestTopic()
                                        .setName(name)
                                        .setPartitions(List.of(new TxnOffsetCommitRequestPartition())))),
                        4),
                new Sample(new EndTxnRequestData().setTransactionalId(name).setProducerId(STRANGER), 4),
                new Sample(new DescribeTransactionsRequestData().setTransactionalIds(List.of(name)), 0),
                new Sample(new ListTransactionsRequestData(), 1),
                new Sample(
                        new DescribeProducersRequestData()
                                .setTopics(holding(
                                        new DescribeProducersRequestData.TopicRequestCollection(),
                                        new DescribeProducersRequestData.TopicRequest()
                                                .setName(name)
                                                .setPartitionIndexes(List.of(0)))),
                        0));
    }
}
