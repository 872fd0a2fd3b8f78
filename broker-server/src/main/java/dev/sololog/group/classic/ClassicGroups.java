package dev.sololog.group.classic;

import static java.util.Objects.requireNonNull;

import dev.sololog.config.BrokerConfig;
import dev.sololog.group.ClientInfo;
import dev.sololog.group.Group;
import dev.sololog.group.GroupContext;
import dev.sololog.group.GroupCoordinator;
import dev.sololog.group.GroupType;
import dev.sololog.group.Identifiers;
import dev.sololog.group.MemberRef;
import dev.sololog.group.MemberSummary;
import dev.sololog.group.Membership;
import dev.sololog.group.classic.ClassicGroupMetadata.ClassicGroupState;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.DescribeGroupsResponse;
import dev.sololog.protocol.message.JoinGroupRequest;
import dev.sololog.protocol.message.JoinGroupResponse;
import dev.sololog.protocol.message.LeaveGroupRequest.MemberIdentity;
import dev.sololog.protocol.message.SyncGroupRequest;
import dev.sololog.protocol.message.SyncGroupRequest.SyncGroupRequestAssignment;
import dev.sololog.protocol.message.SyncGroupResponse;
import dev.sololog.protocol.state.RecordTypes;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.state.Reply;
import dev.sololog.state.StateRecord;
import dev.sololog.storage.memory.Share;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classic group type. It serves members' requests, and hands groups to and from the other protocol. Any thread may
 * call it, as for {@link GroupCoordinator}.
 */
public final class ClassicGroups implements GroupType {
    public static final int MAX_MEMBER_DATA_BYTES = 1 << 20;

    /** The error for a full heap share. Classic clients retry it after both JoinGroup and SyncGroup. */
    static final ErrorCode WAIT_FOR_MEMORY = ErrorCode.COORDINATOR_NOT_AVAILABLE;

    private final GroupContext context;
    private final ClassicSettings settings;
    private final PendingMembers pendingMembers;
    private final Joins joins;

    public ClassicGroups(GroupContext context, BrokerConfig config) {
        this.context = context;
        this.settings = ClassicSettings.of(config);
        this.pendingMembers =
                new PendingMembers(context.runtime(), context.memory().account(Share.MEMBERS));
        this.joins = new Joins(context, settings, pendingMembers);
    }

    @Override
    public String name() {
        return "classic";
    }

    @Override
    public boolean owns(StateRecord record) {
        return record.is(RecordTypes.CLASSIC_GROUP) || record.is(RecordTypes.CLASSIC_MEMBER);
    }

    @Override
    public ClassicGroup membershipOf(Group group) {
        return group.membership() instanceof ClassicGroup classic ? classic : new ClassicGroup(group, this);
    }

    Rebalancer newRebalancer(ClassicGroup classic) {
        return new Rebalancer(classic, context, settings.initialDelayMs());
    }

    /** Answers when the next generation forms. The version tells what the client can understand. */
    public CompletableFuture<JoinGroupResponse> join(Caller caller, JoinGroupRequest request, short version) {
        context.authorize(caller, Operation.READ, request.groupId());
        return context.runtime().submitDeferred(reply -> {
            ClassicGroup classic = find(request.groupId());
            ClassicHost host = hostOf(classic.group);
            if (host != null) {
                reply.send(joins.joinHost(host, classic.group, ClientInfo.of(caller), request, version));
                return;
            }
            try {
                joins.join(classic, ClientInfo.of(caller), request, version, reply);
            } finally {
                classic.dropRebalancerIfEmpty();
            }
        });
    }

    /** Answers when the leader has sent the assignments. */
    public CompletableFuture<SyncGroupResponse> sync(Caller caller, SyncGroupRequest request) {
        context.authorize(caller, Operation.READ, request.groupId());
        return context.runtime().submitDeferred(reply -> sync(request, reply));
    }

    /**
     * Gives {@code REBALANCE_IN_PROGRESS} if the member must rejoin. The reply waits only for this group's membership
     * to be durable, not for offset commits or other groups.
     */
    public CompletableFuture<ErrorCode> heartbeat(Caller caller, MemberRef member) {
        context.authorize(caller, Operation.READ, member.groupId());
        return context.runtime()
                .submit(() -> heartbeat(member), () -> context.store().membershipDurable(member.groupId()));
    }

    /** Gives one code for each member, in order. Operators also use this request on groups of other types. */
    public CompletableFuture<List<ErrorCode>> leave(Caller caller, String groupId, List<MemberIdentity> members) {
        context.authorize(caller, Operation.READ, groupId);
        return context.runtime().submit(() -> leave(groupId, members));
    }

    /** A group that only holds offsets counts as classic. One of another type gives {@code GROUP_ID_NOT_FOUND}. */
    public CompletableFuture<DescribeGroupsResponse.DescribedGroup> describe(
            Caller caller, String groupId, boolean withOperations) {
        context.authorize(caller, Operation.DESCRIBE, groupId);
        return context.runtime().submit(() -> {
            Group group = context.store().group(groupId);
            group.requireType(this);
            DescribeGroupsResponse.DescribedGroup described =
                    membershipOf(group).describe().groupId(groupId);
            return withOperations
                    ? described.authorizedOperations(context.authorizedOperations(caller, groupId))
                    : described;
        });
    }

    @Override
    public CompletableFuture<List<MemberSummary>> describeMembers(Caller caller, String groupId) {
        return describe(caller, groupId, false)
                .thenApply(group -> group.members().stream()
                        .map(member -> new MemberSummary(
                                member.memberId(),
                                member.groupInstanceId(),
                                member.clientId(),
                                member.clientHost(),
                                group.protocolType().equals(ConsumerProtocol.TYPE)
                                        ? ConsumerProtocol.partitionsIn(new Bytes(member.memberAssignment()))
                                        : Map.of()))
                        .toList());
    }

    private static @Nullable ClassicHost hostOf(Group group) {
        return !group.membership().isEmpty() && group.membership() instanceof ClassicHost host ? host : null;
    }

    /** Whether the members have a protocol in common, so that they could form a classic group. */
    public static boolean canAgree(Collection<ClassicMember> members) {
        return ClassicGroup.elect(members) != null;
    }

    /**
     * Passes a group's members, with their generation, to another type that must store them. Returns false, and does nothing,
     * unless they are consumers that can do without their own assignor.
     */
    public boolean handOver(Group group, ObjIntConsumer<List<ClassicMember>> heir) {
        ClassicGroup classic = membershipOf(group);
        List<ClassicMember> members = List.copyOf(classic.members.all());
        if (!classic.isOfConsumers()
                || members.stream()
                        .anyMatch(member ->
                                member.topics() == null || ConsumerProtocol.hasUserData(member.assignment()))) {
            return false;
        }
        Rebalancer rebalancer = classic.rebalancer();
        heir.accept(members, classic.metadata().generation());
        rebalancer.handOver();
        return true;
    }

    /** Makes the group a classic one of these members, which begins to rebalance. */
    public void takeOver(Group group, List<ClassicMember> members, int generation) {
        ClassicGroup classic = membershipOf(group);
        ClassicGroupMetadata metadata = new ClassicGroupMetadata(
                ClassicGroupState.PREPARING_REBALANCE,
                generation,
                ConsumerProtocol.TYPE,
                requireNonNull(ClassicGroup.elect(members)),
                "",
                0);
        context.store()
                .writeMembership(
                        group,
                        classic,
                        Stream.concat(
                                        members.stream().map(member -> member.toRecord(group)),
                                        Stream.of(metadata.toRecord(group)))
                                .toList());
        classic.resume();
    }

    private void sync(SyncGroupRequest request, Reply<SyncGroupResponse> reply) {
        ClassicGroup classic = find(request.groupId());
        Group group = classic.group;
        MemberRef member =
                new MemberRef(group.id, request.memberId(), request.groupInstanceId(), request.generationId());
        ClassicHost host = hostOf(group);
        if (host != null) {
            reply.send(new SyncGroupResponse()
                    .protocolType(ConsumerProtocol.TYPE)
                    .protocolName(request.protocolName())
                    .assignment(host.sync(member).bytes()));
            return;
        }
        classic.require(member);
        ClassicGroupMetadata metadata = classic.metadata();
        if (differs(request.protocolType(), metadata.protocolType())
                || differs(request.protocolName(), metadata.protocol())) {
            throw new ApiException(ErrorCode.INCONSISTENT_GROUP_PROTOCOL, "The group chose another protocol");
        }
        classic.rebalancer().keepAlive(request.memberId());
        if (classic.state() == ClassicGroupState.PREPARING_REBALANCE) {
            throw ClassicGroup.rebalancing();
        }
        Map<String, Bytes> assignments = new HashMap<>();
        for (SyncGroupRequestAssignment assignment : request.assignments()) {
            joins.checkSize(group, "assignment", assignment.assignment().length);
            assignments.put(assignment.memberId(), new Bytes(assignment.assignment()));
        }
        classic.rebalancer().sync(request.memberId(), assignments, reply);
    }

    private static boolean differs(@Nullable String claimed, String actual) {
        return claimed != null && !claimed.equals(actual);
    }

    private ErrorCode heartbeat(MemberRef member) {
        ClassicGroup classic = find(member.groupId());
        ClassicHost host = hostOf(classic.group);
        if (host != null) {
            return host.heartbeat(member) ? ErrorCode.REBALANCE_IN_PROGRESS : ErrorCode.NONE;
        }
        classic.require(member);
        classic.rebalancer().keepAlive(member.memberId());
        return classic.state() == ClassicGroupState.PREPARING_REBALANCE
                ? ErrorCode.REBALANCE_IN_PROGRESS
                : ErrorCode.NONE;
    }

    private List<ErrorCode> leave(String groupId, List<MemberIdentity> leavers) {
        Membership<?> membership = find(groupId).group.membership();
        Set<String> ids = new LinkedHashSet<>();
        List<ErrorCode> errors = new ArrayList<>();
        for (MemberIdentity leaver : leavers) {
            try {
                if (!pendingMembers.take(groupId, leaver.memberId())) {
                    ids.add(membership.members.requireLeaver(leaver.memberId(), leaver.groupInstanceId()));
                }
                errors.add(ErrorCode.NONE);
            } catch (ApiException e) {
                errors.add(e.error());
            }
        }
        if (!ids.isEmpty()) {
            membership.remove(List.copyOf(ids), membership instanceof ClassicGroup ? "left" : "left or was removed");
        }
        return errors;
    }

    private ClassicGroup find(String groupId) {
        Identifiers.checkLength("group id", groupId, ErrorCode.INVALID_GROUP_ID);
        if (groupId.isEmpty()) {
            throw new ApiException(ErrorCode.INVALID_GROUP_ID, "The group id is empty; set group.id");
        }
        return membershipOf(context.store().group(groupId));
    }
}
