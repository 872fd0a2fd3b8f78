package dev.sololog.security.sample;

import static dev.sololog.security.sample.SampleRequests.holding;

import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopicCollection;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicCollection;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Requests about topics and their settings. */
final class TopicSamples {
    private TopicSamples() {}

    static List<Sample> about(String name) {
        return List.of(
                new Sample(
                        new CreateTopicsRequestData()
                                .setTimeoutMs(9000)
                                .setValidateOnly(true)
                                .setTopics(holding(
                                        new CreatableTopicCollection(),
                                        new CreatableTopic()
                                                .setName(name)
                                                .setNumPartitions(1)
                                                .setReplicationFactor((short) 1))),
                        7),
                new Sample(
                        new CreatePartitionsRequestData()
                                .setTimeoutMs(9000)
                                .setValidateOnly(true)
                                .setTopics(holding(
                                        new CreatePartitionsTopicCollection(),
                                        new CreatePartitionsTopic()
                                                .setName(name)
                                                .setCount(2)
                                                .setAssignments(null))),
                        3),
                new Sample(
                        new DescribeConfigsRequestData()
                                .setResources(List.of(new DescribeConfigsResource()
                                        .setResourceType((byte) 2)
                                        .setResourceName(name))),
                        4),
                new Sample(
                        new AlterConfigsRequestData()
                                .setValidateOnly(true)
                                .setResources(holding(
                                        new AlterConfigsRequestData.AlterConfigsResourceCollection(),
                                        new AlterConfigsRequestData.AlterConfigsResource()
                                                .setResourceType((byte) 2)
                                                .setResourceName(name))),
                        2),
                new Sample(
                        new IncrementalAlterConfigsRequestData()
                                .setValidateOnly(true)
                                .setResources(holding(
                                        new IncrementalAlterConfigsRequestData.AlterConfigsResourceCollection(),
                                        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                                                .setResourceType((byte) 2)
                                                .setResourceName(name))),
                        1),
                new Sample(new ListConfigResourcesRequestData().setResourceTypes(List.of((byte) 2)), 1));
    }

    static List<Sample> deletions(String name, Uuid id) {
        return List.of(
                new Sample(delete(new DeleteTopicState().setName(name)), 6),
                new Sample(delete(new DeleteTopicState().setName(null).setTopicId(id)), 6));
    }

    private static ApiMessage delete(DeleteTopicState topic) {
        return new DeleteTopicsRequestData().setTimeoutMs(9000).setTopics(List.of(topic));
    }
}
