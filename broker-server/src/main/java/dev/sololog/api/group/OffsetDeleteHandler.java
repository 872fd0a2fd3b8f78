package dev.sololog.api.group;

import dev.sololog.api.Replies;
import dev.sololog.group.GroupCoordinator;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.OffsetDeleteRequest;
import dev.sololog.protocol.message.OffsetDeleteRequest.OffsetDeleteRequestTopic;
import dev.sololog.protocol.message.OffsetDeleteResponse;
import dev.sololog.protocol.message.OffsetDeleteResponse.OffsetDeleteResponsePartition;
import dev.sololog.protocol.message.OffsetDeleteResponse.OffsetDeleteResponseTopic;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

record OffsetDeleteHandler(GroupCoordinator groups) implements Handler<OffsetDeleteRequest, OffsetDeleteResponse> {
    @Override
    public Api<OffsetDeleteRequest, OffsetDeleteResponse> api() {
        return Apis.OFFSET_DELETE;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.DELETE, ResourceType.GROUP).and(Operation.READ, ResourceType.TOPIC);
    }

    @Override
    public CompletableFuture<OffsetDeleteResponse> handle(OffsetDeleteRequest request, Call call) {
        Map<String, Set<Integer>> partitions = new LinkedHashMap<>();
        for (OffsetDeleteRequestTopic topic : request.topics()) {
            Set<Integer> indexes = partitions.computeIfAbsent(topic.name(), name -> new LinkedHashSet<>());
            topic.partitions().forEach(partition -> indexes.add(partition.partitionIndex()));
        }
        return Replies.part(
                () -> groups.deleteOffsets(call.caller(), request.groupId(), partitions),
                OffsetDeleteHandler::response,
                refusal -> new OffsetDeleteResponse().errorCode(refusal.error()));
    }

    private static OffsetDeleteResponse response(Map<String, Map<Integer, ErrorCode>> results) {
        List<OffsetDeleteResponseTopic> topics = new ArrayList<>();
        results.forEach((name, errors) -> {
            List<OffsetDeleteResponsePartition> partitions = new ArrayList<>();
            errors.forEach((index, error) -> partitions.add(
                    new OffsetDeleteResponsePartition().partitionIndex(index).errorCode(error)));
            topics.add(new OffsetDeleteResponseTopic().name(name).partitions(partitions));
        });
        return new OffsetDeleteResponse().topics(topics);
    }
}
