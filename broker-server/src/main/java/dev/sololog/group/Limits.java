package dev.sololog.group;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.storage.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refusals that the operator must hear of, because many replies carry only an error code. */
final class Limits {
    private static final Logger LOG = LoggerFactory.getLogger(Limits.class);
    private static final long QUIET_MS = 5_000;

    private final GroupSettings settings;
    private final Clock clock;
    private long quietUntilMs = Long.MIN_VALUE;

    Limits(GroupSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    void checkNewGroup(Group group, int groups) {
        Names.checkLength("group id", group.id, ErrorCode.INVALID_GROUP_ID);
        if (groups >= settings.maxGroups()) {
            throw refuse(
                    ErrorCode.POLICY_VIOLATION,
                    "Group " + group + " cannot be created: the broker has " + groups
                            + " groups. Delete some, or raise max.groups");
        }
    }

    void checkNewMember(Group group, int members, int maxSize, String setting) {
        if (members >= maxSize) {
            throw refuse(
                    ErrorCode.GROUP_MAX_SIZE_REACHED,
                    "Group " + group + " is full with " + members + " members. Raise " + setting + " to admit more");
        }
    }

    void checkGrowth(Group group, String what, long usedBytes, long moreBytes) {
        if (moreBytes > 0 && usedBytes + moreBytes > settings.maxHeapBytes()) {
            throw refuse(
                    ErrorCode.POLICY_VIOLATION,
                    "Group " + group + " cannot grow: the " + what + " of all groups may take "
                            + settings.maxHeapBytes()
                            + " bytes. Delete unused groups, or give the broker a larger heap");
        }
    }

    /** Logs at most one line in a while, since clients try again at once. */
    ApiException refuse(ErrorCode error, String message) {
        if (clock.monotonicMs() >= quietUntilMs) {
            quietUntilMs = clock.monotonicMs() + QUIET_MS;
            LOG.warn("{}", message);
        }
        return new ApiException(error, message);
    }
}
