package dev.sololog.security;

import dev.sololog.broker.RawClient;
import dev.sololog.broker.Requests;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopicCollection;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialDeletion;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopicCollection;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicCollection;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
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
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopicCollection;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceDataCollection;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * A request of each kind, about a topic, a group and a transactional id that all have one name. None changes what
 * another finds, apart from the deletions, which come last.
 */
public final class SampleRequests {
    private static final byte ANY = 1;
    /** A producer id that no broker has given out. */
    private static final long STRANGER = 1L << 40;

    public record Sample(ApiMessage request, int version) {
        public ApiKeys api() {
            return ApiKeys.forId(request.apiKey());
        }

        public String replyOn(RawClient client) {
            return client.call(request, version).toString();
        }

        @Override
        public String toString() {
            return api() + " v" + version;
        }
    }

    private SampleRequests() {}

    public static List<Sample> about(String name, Uuid id) {
        return Stream.of(
                        records(name, id),
                        cluster(name, id),
                        topicsAndSettings(name, id),
                        groups(name, id),
                        transactions(name, id),
                        deletions(name, id))
                .flatMap(List::stream)
                .toList();
    }

    /** The codes in a reply that say the caller lacks a right. */
    public static List<String> refusalsIn(String reply) {
        return Pattern.compile("(?:errorCode|partitionErrorCode)=(29|30|31|53)\\b")
                .matcher(reply)
                .results()
                .map(code -> code.group(1))
                .distinct()
                .toList();
    }

    private static List<Sample> records(String name, Uuid id) {
        return List.of(
                new Sample(
                        new ProduceRequestData()
                                .setAcks((short) 1)
                                .setTimeoutMs(9000)
                                .setTopicData(add(
                                        new TopicProduceDataCollection(),
                                        new TopicProduceData()
                                                .setName(name)
                                                .setPartitionData(List.of(
                                                        new PartitionProduceData().setRecords(Requests.batch("x")))))),
                        12),
                new Sample(
                        new ProduceRequestData()
                                .setAcks((short) 1)
                                .setTimeoutMs(9000)
                                .setTopicData(add(
                                        new TopicProduceDataCollection(),
                                        new TopicProduceData()
                                                .setTopicId(id)
                                                .setPartitionData(List.of(
                                                        new PartitionProduceData().setRecords(Requests.batch("x")))))),
                        13),
                new Sample(
                        new FetchRequestData()
                                .setTopics(List.of(
                                        new FetchTopic().setTopic(name).setPartitions(List.of(new FetchPartition())))),
                        12),
                new Sample(
                        new FetchRequestData()
                                .setTopics(List.of(
                                        new FetchTopic().setTopicId(id).setPartitions(List.of(new FetchPartition())))),
                        16),
                new Sample(
                        new ListOffsetsRequestData()
                                .setReplicaId(-1)
                                .setTopics(List.of(new ListOffsetsTopic()
                                        .setName(name)
                                        .setPartitions(List.of(new ListOffsetsPartition().setTimestamp(-2))))),
                        7),
                new Sample(
                        new OffsetForLeaderEpochRequestData()
                                .setReplicaId(-1)
                                .setTopics(add(
                                        new OffsetForLeaderTopicCollection(),
                                        new OffsetForLeaderTopic()
                                                .setTopic(name)
                                                .setPartitions(List.of(new OffsetForLeaderPartition())))),
                        4),
                new Sample(
                        new DeleteRecordsRequestData()
                                .setTimeoutMs(9000)
                                .setTopics(List.of(new DeleteRecordsTopic()
                                        .setName(name)
                                        .setPartitions(List.of(new DeleteRecordsPartition())))),
                        2));
    }

    private static List<Sample> cluster(String name, Uuid id) {
        return List.of(
                new Sample(
                        new MetadataRequestData()
                                .setAllowAutoTopicCreation(false)
                                .setIncludeClusterAuthorizedOperations(true)
                                .setIncludeTopicAuthorizedOperations(true)
                                .setTopics(List.of(new MetadataRequestTopic().setName(name))),
                        10),
                new Sample(
                        new MetadataRequestData()
                                .setTopics(List.of(
                                        new MetadataRequestTopic().setName(null).setTopicId(id))),
                        12),
                new Sample(new MetadataRequestData().setTopics(null), 12),
                new Sample(
                        new DescribeTopicPartitionsRequestData()
                                .setTopics(
                                        List.of(new DescribeTopicPartitionsRequestData.TopicRequest().setName(name))),
                        0),
                new Sample(new DescribeTopicPartitionsRequestData(), 0),
                new Sample(new DescribeClusterRequestData().setIncludeClusterAuthorizedOperations(true), 1),
                new Sample(new FindCoordinatorRequestData().setCoordinatorKeys(List.of(name)), 4),
                new Sample(new DescribeLogDirsRequestData().setTopics(null), 4),
                new Sample(new ListPartitionReassignmentsRequestData(), 0),
                new Sample(new DescribeClientQuotasRequestData(), 1),
                new Sample(new DescribeUserScramCredentialsRequestData().setUsers(List.of()), 0),
                new Sample(
                        new AlterUserScramCredentialsRequestData()
                                .setDeletions(List.of(new ScramCredentialDeletion()
                                        .setName("u")
                                        .setMechanism((byte) 1))),
                        0),
                new Sample(
                        new DescribeAclsRequestData()
                                .setResourceTypeFilter(ANY)
                                .setPatternTypeFilter(ANY)
                                .setOperation(ANY)
                                .setPermissionType(ANY),
                        3),
                new Sample(
                        new CreateAclsRequestData()
                                .setCreations(List.of(new AclCreation()
                                        .setResourceType((byte) 2)
                                        .setResourceName("other")
                                        .setPrincipal("User:u")
                                        .setHost("*")
                                        .setOperation((byte) 3)
                                        .setPermissionType((byte) 3))),
                        3),
                new Sample(
                        new DeleteAclsRequestData()
                                .setFilters(List.of(new DeleteAclsFilter()
                                        .setResourceTypeFilter(ANY)
                                        .setOperation(ANY)
                                        .setPermissionType(ANY))),
                        3));
    }

    private static List<Sample> topicsAndSettings(String name, Uuid id) {
        return List.of(
                new Sample(
                        new CreateTopicsRequestData()
                                .setTimeoutMs(9000)
                                .setValidateOnly(true)
                                .setTopics(add(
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
                                .setTopics(add(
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
                                .setResources(add(
                                        new AlterConfigsRequestData.AlterConfigsResourceCollection(),
                                        new AlterConfigsRequestData.AlterConfigsResource()
                                                .setResourceType((byte) 2)
                                                .setResourceName(name))),
                        2),
                new Sample(
                        new IncrementalAlterConfigsRequestData()
                                .setValidateOnly(true)
                                .setResources(add(
                                        new IncrementalAlterConfigsRequestData.AlterConfigsResourceCollection(),
                                        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                                                .setResourceType((byte) 2)
                                                .setResourceName(name))),
                        1),
                new Sample(new ListConfigResourcesRequestData().setResourceTypes(List.of((byte) 2)), 1));
    }

    private static List<Sample> groups(String name, Uuid id) {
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
                new Sample(
                        new OffsetCommitRequestData()
                                .setGroupId(name)
                                .setTopics(List.of(new OffsetCommitRequestTopic()
                                        .setName(name)
                                        .setPartitions(List.of(new OffsetCommitRequestPartition())))),
                        9),
                new Sample(
                        new OffsetCommitRequestData()
                                .setGroupId(name)
                                .setTopics(List.of(new OffsetCommitRequestTopic()
                                        .setTopicId(id)
                                        .setPartitions(List.of(new OffsetCommitRequestPartition())))),
                        10),
                new Sample(
                        new OffsetFetchRequestData()
                                .setGroups(List.of(new OffsetFetchRequestGroup()
                                        .setGroupId(name)
                                        .setTopics(List.of(new OffsetFetchRequestTopics()
                                                .setName(name)
                                                .setPartitionIndexes(List.of(0)))))),
                        9),
                new Sample(
                        new OffsetFetchRequestData()
                                .setGroups(List.of(new OffsetFetchRequestGroup()
                                        .setGroupId(name)
                                        .setTopics(List.of(new OffsetFetchRequestTopics()
                                                .setTopicId(id)
                                                .setPartitionIndexes(List.of(0)))))),
                        10),
                new Sample(new ListGroupsRequestData(), 5),
                new Sample(
                        new DescribeGroupsRequestData().setGroups(List.of(name)).setIncludeAuthorizedOperations(true),
                        6),
                new Sample(new ConsumerGroupDescribeRequestData().setGroupIds(List.of(name)), 1));
    }

    private static List<Sample> transactions(String name, Uuid id) {
        return List.of(
                new Sample(
                        new InitProducerIdRequestData().setTransactionalId(name).setTransactionTimeoutMs(60_000), 5),
                new Sample(
                        new AddPartitionsToTxnRequestData()
                                .setV3AndBelowTransactionalId(name)
                                .setV3AndBelowProducerId(STRANGER)
                                .setV3AndBelowTopics(add(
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
                                .setTopics(add(
                                        new DescribeProducersRequestData.TopicRequestCollection(),
                                        new DescribeProducersRequestData.TopicRequest()
                                                .setName(name)
                                                .setPartitionIndexes(List.of(0)))),
                        0));
    }

    private static List<Sample> deletions(String name, Uuid id) {
        return List.of(
                new Sample(
                        new OffsetDeleteRequestData()
                                .setGroupId(name)
                                .setTopics(add(
                                        new OffsetDeleteRequestTopicCollection(),
                                        new OffsetDeleteRequestTopic()
                                                .setName(name)
                                                .setPartitions(List.of(
                                                        new OffsetDeleteRequestPartition().setPartitionIndex(9))))),
                        0),
                new Sample(new DeleteGroupsRequestData().setGroupsNames(List.of(name)), 2),
                new Sample(
                        new DeleteTopicsRequestData()
                                .setTimeoutMs(9000)
                                .setTopics(List.of(new DeleteTopicState().setName(name))),
                        6),
                new Sample(
                        new DeleteTopicsRequestData()
                                .setTimeoutMs(9000)
                                .setTopics(List.of(
                                        new DeleteTopicState().setName(null).setTopicId(id))),
                        6));
    }

    private static <T, C extends Collection<T>> C add(C collection, T item) {
        collection.add(item);
        return collection;
    }
}
