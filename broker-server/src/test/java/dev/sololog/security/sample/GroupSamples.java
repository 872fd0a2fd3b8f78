package dev.sololog.security.sample;

import static dev.sololog.security.sample.SampleRequests.holding;

import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestPartition;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestTopic;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestTopicCollection;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Requests about groups and their offsets. */
final class GroupSamples {
    private GroupSamples() {}

    static List<Sample> about(String name, Uuid id) {
        return List.of(
                new Sample(
                        new JoinGroupRequestData()
                                .setGroupId(name)
                                .setMemberId("gone")
                                .setSessionTimeoutMs(10_000)
                                .setProtocolType("consumer"),
                        9),
                new Sample(new SyncGroupRequestData().setGroupId(name).setMemberId("gone"), 4),
                new Sample(new HeartbeatRequestData().setGroupId(name).setMemberId("gone"), 4),
                new Sample(
                        new LeaveGroupRequestData()
                                .setGroupId(name)
                                .setMembers(List.of(new MemberIdentity().setMemberId("gone"))),
                        5),
                new Sample(
                        new ConsumerGroupHeartbeatRequestData()
                                .setGroupId(name)
                                .setMemberId("gone")
                                .setMemberEpoch(5)
                                .setSubscribedTopicNames(List.of(name)),
                        1),
                new Sample(commit(name, new OffsetCommitRequestTopic().setName(name)), 9),
                new Sample(commit(name, new OffsetCommitRequestTopic().setTopicId(id)), 10),
                new Sample(fetch(name, new OffsetFetchRequestTopics().setName(name)), 9),
                new Sample(fetch(name, new OffsetFetchRequestTopics().setTopicId(id)), 10),
                new Sample(new ListGroupsRequestData(), 5),
                new Sample(
                        new DescribeGroupsRequestData().setGroups(List.of(name)).setIncludeAuthorizedOperations(true),
                        6),
                new Sample(new ConsumerGroupDescribeRequestData().setGroupIds(List.of(name)), 1));
    }

    static List<Sample> deletions(String name) {
        return List.of(
                new Sample(
                        new OffsetDeleteRequestData()
                                .setGroupId(name)
                                .setTopics(holding(
                                        new OffsetDeleteRequestTopicCollection(),
                                        new OffsetDeleteRequestTopic()
                                                .setName(name)
                                                .setPartitions(List.of(
                                                        new OffsetDeleteRequestPartition().setPartitionIndex(9))))),
                        0),
                new Sample(new DeleteGroupsRequestData().setGroupsNames(List.of(name)), 2));
    }

    private static ApiMessage commit(String group, OffsetCommitRequestTopic topic) {
        topic.setPartitions(List.of(new OffsetCommitRequestPartition()));
        return new OffsetCommitRequestData().setGroupId(group).setTopics(List.of(topic));
    }

    private static ApiMessage fetch(String group, OffsetFetchRequestTopics topic) {
        topic.setPartitionIndexes(List.of(0));
        return new OffsetFetchRequestData()
                .setGroups(
                        List.of(new OffsetFetchRequestGroup().setGroupId(group).setTopics(List.of(topic))));
    }
}
