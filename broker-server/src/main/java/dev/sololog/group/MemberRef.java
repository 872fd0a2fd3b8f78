package dev.sololog.group;

import org.jspecify.annotations.Nullable;

/**
 * Who a request claims to come from.
 *
 * @param epoch the generation in a classic group, the member epoch in a consumer group
 */
public record MemberRef(
        String groupId, String memberId, @Nullable String instanceId, int epoch) {
    /** A tool, or a consumer that assigns its own partitions. */
    public static MemberRef outsider(String groupId) {
        return new MemberRef(groupId, "", null, -1);
    }

    boolean isOutsider() {
        return epoch < 0 && memberId.isEmpty() && instanceId == null;
    }
}
