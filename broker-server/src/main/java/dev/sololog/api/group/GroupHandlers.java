package dev.sololog.api.group;

import dev.sololog.group.GroupCoordinator;
import dev.sololog.network.Handler;
import java.util.List;

/** The handlers of this package. */
public final class GroupHandlers {
    private GroupHandlers() {}

    public static List<Handler<?, ?>> all(GroupCoordinator groups) {
        return List.of(
                new JoinGroupHandler(groups),
                new SyncGroupHandler(groups),
                new HeartbeatHandler(groups),
                new LeaveGroupHandler(groups),
                new ConsumerGroupHeartbeatHandler(groups),
                new OffsetCommitHandler(groups),
                new OffsetFetchHandler(groups),
                new OffsetDeleteHandler(groups),
                new ListGroupsHandler(groups),
                new DescribeGroupsHandler(groups),
                new ConsumerGroupDescribeHandler(groups),
                new DeleteGroupsHandler(groups));
    }
}
