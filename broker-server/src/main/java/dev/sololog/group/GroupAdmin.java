package dev.sololog.group;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.ConsumerGroupDescribeResponse;
import dev.sololog.protocol.message.DescribeGroupsResponse;
import dev.sololog.protocol.message.ListGroupsResponse.ListedGroup;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists, describes and deletes groups. */
final class GroupAdmin {

    private static final Logger LOG = LoggerFactory.getLogger(GroupAdmin.class);

    private final GroupStore store;
    private final Topics topics;

    GroupAdmin(GroupStore store, Topics topics) {
        this.store = store;
        this.topics = topics;
    }

    List<ListedGroup> list(Caller caller, List<String> states, List<String> types) {
        Predicate<String> stateWanted = filter(states);
        Predicate<String> typeWanted = filter(types);
        boolean seesAll = topics.authorizer().allowsOnCluster(caller, Operation.DESCRIBE);
        return store.all().stream()
                .filter(group ->
                        seesAll || topics.authorizer().allows(caller, Operation.DESCRIBE, ResourceType.GROUP, group.id))
                .map(group -> new ListedGroup()
                        .groupId(group.id)
                        .protocolType(group.membership().protocolType())
                        .groupState(group.membership().stateName())
                        .groupType(group.membership().type()))
                .filter(group -> stateWanted.test(group.groupState()) && typeWanted.test(group.groupType()))
                .toList();
    }

    private static Predicate<String> filter(List<String> names) {
        Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.forEach(name -> wanted.add(name.strip()));
        return name -> wanted.isEmpty() || wanted.contains(name);
    }

    DescribeGroupsResponse.DescribedGroup describeClassic(Caller caller, String groupId, boolean withOperations) {
        DescribeGroupsResponse.DescribedGroup described =
                existing(groupId, "classic").classic.describe().groupId(groupId);
        return withOperations ? described.authorizedOperations(operations(caller, groupId)) : described;
    }

    ConsumerGroupDescribeResponse.DescribedGroup describeConsumer(
            Caller caller, String groupId, boolean withOperations) {
        ConsumerGroupDescribeResponse.DescribedGroup described =
                existing(groupId, "consumer").consumer.describe(topics).groupId(groupId);
        described.members().stream()
                .flatMap(member -> Stream.of(member.assignment(), member.targetAssignment()))
                .flatMap(assignment -> assignment.topicPartitions().stream())
                .forEach(topic ->
                        topics.authorizer().require(caller, Operation.DESCRIBE, ResourceType.TOPIC, topic.topicName()));
        return withOperations ? described.authorizedOperations(operations(caller, groupId)) : described;
    }

    private int operations(Caller caller, String groupId) {
        return topics.authorizer().operations(caller, ResourceType.GROUP, groupId);
    }

    private Group existing(String groupId, String type) {
        Group group = existing(groupId);
        if (!group.membership().type().equals(type)) {
            throw new ApiException(ErrorCode.GROUP_ID_NOT_FOUND, "Group " + group + " is not a " + type + " group");
        }
        return group;
    }

    private Group existing(String groupId) {
        Group group = store.group(groupId);
        if (!group.exists()) {
            throw group.notFound();
        }
        return group;
    }

    void delete(String groupId) {
        Group group = existing(groupId);
        if (!group.membership().isEmpty()) {
            throw new ApiException(ErrorCode.NON_EMPTY_GROUP, "Group " + group + " has members; stop them first");
        }
        store.write(group, group.removal());
        LOG.info("Deleted group {}", group);
    }
}
