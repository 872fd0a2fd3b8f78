package dev.sololog.group;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.state.StateRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that is known under one group id. At most one of its two memberships is stored at a time. */
final class Group {
    final String id;
    final GroupOffsets offsets = new GroupOffsets();
    final ClassicGroup classic = new ClassicGroup();
    final ConsumerGroup consumer = new ConsumerGroup();

    /** Completes when the last change of membership is durable. */
    CompletableFuture<Void> membershipDurable = CompletableFuture.completedFuture(null);

    /** Kept only while there are members, like the reconciler: most groups are idle. */
    @Nullable
    Rebalancer rebalancer;

    @Nullable
    Reconciler reconciler;

    Group(String id) {
        this.id = id;
    }

    Membership<?> membership() {
        return consumer.isStored() ? consumer : classic;
    }

    boolean exists() {
        return classic.isStored() || consumer.isStored() || !offsets.isEmpty();
    }

    long memberBytes() {
        return classic.members.bytes() + consumer.members.bytes();
    }

    /** The records that delete a group with no members. */
    List<StateRecord> removal() {
        List<StateRecord> records = new ArrayList<>();
        offsets.keys().forEach(key -> records.add(key.removal(this)));
        if (classic.isStored()) {
            records.add(RecordType.CLASSIC_GROUP.ofGroup(this, null));
        }
        if (consumer.isStored()) {
            records.add(RecordType.CONSUMER_GROUP.ofGroup(this, null));
        }
        return records;
    }

    ApiException notFound() {
        return new ApiException(ErrorCode.GROUP_ID_NOT_FOUND, "Group " + this + " does not exist");
    }

    static ApiException unknownMember(String memberId) {
        return new ApiException(
                ErrorCode.UNKNOWN_MEMBER_ID, "The group has no member '" + Names.printable(memberId) + "'");
    }

    static ApiException fencedInstance() {
        return new ApiException(ErrorCode.FENCED_INSTANCE_ID, "Another member now has this group.instance.id");
    }

    /** For log lines and messages. */
    @Override
    public String toString() {
        return "'" + Names.printable(id) + "'";
    }
}
