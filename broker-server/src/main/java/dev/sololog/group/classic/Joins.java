package dev.sololog.group.classic;

import dev.sololog.group.ClientInfo;
import dev.sololog.group.Group;
import dev.sololog.group.GroupContext;
import dev.sololog.group.GroupLimits;
import dev.sololog.group.Identifiers;
import dev.sololog.group.classic.ClassicGroupMetadata.ClassicGroupState;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.JoinGroupRequest;
import dev.sololog.protocol.message.JoinGroupRequest.JoinGroupRequestProtocol;
import dev.sololog.protocol.message.JoinGroupResponse;
import dev.sololog.state.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks JoinGroup requests, and decides which of them call for a rebalance. Guarded by the coordinator's lock. */
final class Joins {
    private static final int MAX_PROTOCOLS = 32;

    /** From this JoinGroup version on, a new member first gets {@code MEMBER_ID_REQUIRED} (KIP-394). */
    private static final int FIRST_VERSION_TO_ASK_FOR_ID = 4;

    /** From this JoinGroup version on, a restarted static leader can be told to skip the assignment (KIP-814). */
    private static final int FIRST_VERSION_TO_SKIP_ASSIGNMENT = 9;

    private final GroupContext context;
    private final GroupLimits limits;
    private final ClassicSettings settings;
    private final PendingMembers pendingMembers;

    Joins(GroupContext context, ClassicSettings settings, PendingMembers pendingMembers) {
        this.context = context;
        this.limits = context.limits();
        this.settings = settings;
        this.pendingMembers = pendingMembers;
    }

    void join(
            ClassicGroup classic,
            ClientInfo client,
            JoinGroupRequest request,
            short version,
            Reply<JoinGroupResponse> reply) {
        Group group = classic.group;
        checkJoin(group, request);
        ClassicMember old = existingMember(classic, request);
        ClassicMember member = toMember(client, request, old);
        String protocol = protocolWith(classic, request.protocolType(), member, old);
        if (old == null) {
            limits.checkNewMember(group, classic.members.size(), settings.maxSize(), "group.max.size");
            limits.checkRoomForNewMember(group, member.heapBytes());
        } else {
            limits.checkMemberGrowth(group, member.heapBytes() - old.heapBytes(), ClassicGroups.WAIT_FOR_MEMORY);
        }
        limits.checkOffsetGrowth(
                group, ClassicGroupMetadata.heapBytesOf(request.protocolType()) - classic.idleHeapBytes());
        if (needsId(request, version)) {
            reply.send(giveId(member, request));
        } else if (old != null
                && request.protocolType().equals(classic.protocolType())
                && fitsCurrentGeneration(classic, member, old, protocol)) {
            classic.rebalancer().readmit(member, old);
            reply.send(readmitted(classic, member, old, version));
        } else {
            classic.rebalancer().join(member, old, request, reply);
        }
    }

    private static boolean needsId(JoinGroupRequest request, short version) {
        return request.memberId().isEmpty()
                && request.groupInstanceId() == null
                && version >= FIRST_VERSION_TO_ASK_FOR_ID;
    }

    private JoinGroupResponse giveId(ClassicMember member, JoinGroupRequest request) {
        pendingMembers.add(request.groupId(), member.id(), request.sessionTimeoutMs());
        return new JoinGroupResponse()
                .errorCode(ErrorCode.MEMBER_ID_REQUIRED)
                .protocolName(null)
                .memberId(member.id());
    }

    /** The broker assigns, so the member is told that another one leads. */
    JoinGroupResponse joinHost(
            ClassicHost host, Group group, ClientInfo client, JoinGroupRequest request, short version) {
        checkJoin(group, request);
        ClassicMember member = toMember(client, request, null);
        if (!request.protocolType().equals(ConsumerProtocol.TYPE) || member.topics() == null) {
            throw limits.refuse(
                    ErrorCode.INCONSISTENT_GROUP_PROTOCOL,
                    "Group " + group
                            + " is a group of consumers, and a client of another kind wants to join it. Use another group.id");
        }
        if (needsId(request, version)) {
            return giveId(member, request);
        }
        int generation = host.join(member, request.memberId().isEmpty() || pendingMembers.take(group.id, member.id()));
        return new JoinGroupResponse()
                .generationId(generation)
                .protocolType(ConsumerProtocol.TYPE)
                .protocolName(member.protocols().get(0))
                .memberId(member.id());
    }

    private void checkJoin(Group group, JoinGroupRequest request) {
        int timeoutMs = request.sessionTimeoutMs();
        if (timeoutMs < settings.minSessionTimeoutMs() || timeoutMs > settings.maxSessionTimeoutMs()) {
            throw limits.refuse(
                    ErrorCode.INVALID_SESSION_TIMEOUT,
                    "A client of group " + group + " has session.timeout.ms=" + timeoutMs
                            + ", outside group.min.session.timeout.ms=" + settings.minSessionTimeoutMs()
                            + " to group.max.session.timeout.ms=" + settings.maxSessionTimeoutMs());
        }
        group.requireCommittable(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
        if (request.protocolType().isEmpty()
                || request.protocols().isEmpty()
                || request.protocols().size() > MAX_PROTOCOLS) {
            throw new ApiException(
                    ErrorCode.INCONSISTENT_GROUP_PROTOCOL,
                    "A member must give a protocol type and from 1 to " + MAX_PROTOCOLS + " protocols");
        }
        Identifiers.checkLength("instance id", request.groupInstanceId(), ErrorCode.INVALID_REQUEST);
        Identifiers.checkLength("protocol type", request.protocolType(), ErrorCode.INVALID_REQUEST);
        long bytes = 0;
        for (JoinGroupRequestProtocol protocol : request.protocols()) {
            Identifiers.checkLength("protocol name", protocol.name(), ErrorCode.INVALID_REQUEST);
            bytes += protocol.metadata().length;
        }
        checkSize(group, "metadata", bytes);
    }

    void checkSize(Group group, String what, long bytes) {
        if (bytes > ClassicGroups.MAX_MEMBER_DATA_BYTES) {
            throw limits.refuse(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "A member of group " + group + " has " + bytes + " bytes of " + what + ", over the limit of "
                            + ClassicGroups.MAX_MEMBER_DATA_BYTES + ". Spread its topics over several groups");
        }
    }

    /** The member that is joining again, or the static member that is being replaced; null for a newcomer. */
    private @Nullable ClassicMember existingMember(ClassicGroup classic, JoinGroupRequest request) {
        if (request.memberId().isEmpty()) {
            return classic.members.ofInstance(request.groupInstanceId());
        }
        if (request.groupInstanceId() == null && pendingMembers.take(classic.group.id, request.memberId())) {
            return null;
        }
        return classic.members.require(request.memberId(), request.groupInstanceId());
    }

    private ClassicMember toMember(ClientInfo client, JoinGroupRequest request, @Nullable ClassicMember old) {
        String instanceId = old == null ? request.groupInstanceId() : old.instanceId();
        String id = request.memberId().isEmpty()
                ? (instanceId == null ? client.id() : instanceId) + "-" + Identifiers.randomId(context.random())
                : request.memberId();
        return new ClassicMember(
                id,
                instanceId,
                client,
                request.sessionTimeoutMs(),
                request.rebalanceTimeoutMs() < 0 ? request.sessionTimeoutMs() : request.rebalanceTimeoutMs(),
                request.protocols().stream()
                        .map(protocol ->
                                new ClassicMember.SupportedProtocol(protocol.name(), new Bytes(protocol.metadata())))
                        .toList(),
                old == null ? Bytes.EMPTY : old.assignment());
    }

    /** The protocol that the group would choose with this member in it. Throws if there is none. */
    private String protocolWith(ClassicGroup classic, String type, ClassicMember member, @Nullable ClassicMember old) {
        List<ClassicMember> voters = new ArrayList<>(classic.members.all());
        voters.removeIf(voter -> old != null && voter.id().equals(old.id()));
        voters.add(member);
        String protocol = ClassicGroup.elect(voters);
        if (protocol == null || (voters.size() > 1 && !type.equals(classic.protocolType()))) {
            throw limits.refuse(
                    ErrorCode.INCONSISTENT_GROUP_PROTOCOL,
                    "A client offers " + Identifiers.printable(type + " " + member.protocols())
                            + ", but members of group " + classic.group + " offer "
                            + Identifiers.printable(
                                    classic.protocolType() + " " + voters.get(0).protocols())
                            + ". Give all a partition.assignment.strategy in common, or use another group.id");
        }
        return protocol;
    }

    private static boolean fitsCurrentGeneration(
            ClassicGroup group, ClassicMember member, ClassicMember old, String protocol) {
        if (member.id().equals(old.id())) {
            // A member that lost its JoinGroup reply rejoins unchanged, and needs no rebalance. But the leader of a
            // stable group rejoins in order to trigger one.
            boolean leads = group.metadata().leader().equals(member.id());
            return member.supported().equals(old.supported())
                    && (group.state() == ClassicGroupState.COMPLETING_REBALANCE
                            || (group.state() == ClassicGroupState.STABLE && !leads));
        }
        return group.state() == ClassicGroupState.STABLE
                && protocol.equals(group.metadata().protocol())
                && (!group.isOfConsumers() || Objects.equals(member.topics(), old.topics()));
    }

    private static JoinGroupResponse readmitted(
            ClassicGroup group, ClassicMember member, ClassicMember old, short version) {
        JoinGroupResponse response = group.joined(member.id());
        if (member.id().equals(old.id()) || !member.id().equals(response.leader())) {
            return response;
        }
        // A restarted static leader must not compute a new assignment. A client too old for KIP-814 is given its
        // previous member id as the leader's, so it acts as a follower.
        return version >= FIRST_VERSION_TO_SKIP_ASSIGNMENT
                ? response.skipAssignment(true)
                : response.leader(old.id()).members(List.of());
    }
}
