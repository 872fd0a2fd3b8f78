package dev.sololog.api.topic;

import dev.sololog.api.Replies;
import dev.sololog.metadata.TopicAdmin;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.CreatePartitionsRequest;
import dev.sololog.protocol.message.CreatePartitionsRequest.CreatePartitionsAssignment;
import dev.sololog.protocol.message.CreatePartitionsRequest.CreatePartitionsTopic;
import dev.sololog.protocol.message.CreatePartitionsResponse;
import dev.sololog.protocol.message.CreatePartitionsResponse.CreatePartitionsTopicResult;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives topics more partitions. */
public record CreatePartitionsHandler(TopicAdmin admin)
        implements Handler<CreatePartitionsRequest, CreatePartitionsResponse> {
    @Override
    public Api<CreatePartitionsRequest, CreatePartitionsResponse> api() {
        return Apis.CREATE_PARTITIONS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.ALTER, ResourceType.TOPIC);
    }

    @Override
    public CompletableFuture<CreatePartitionsResponse> handle(CreatePartitionsRequest request, Call call) {
        return Replies.eachUnlessRepeated(
                        request.topics(),
                        CreatePartitionsTopic::name,
                        topic -> admin.grow(
                                call.caller(),
                                topic.name(),
                                topic.count(),
                                brokersOf(topic.assignments()),
                                request.validateOnly()),
                        (topic, count) -> new CreatePartitionsTopicResult().name(topic.name()),
                        (topic, failure) -> new CreatePartitionsTopicResult()
                                .name(topic.name())
                                .errorCode(failure.error())
                                .errorMessage(failure.getMessage()))
                .thenApply(new CreatePartitionsResponse()::results);
    }

    /** Some clients send an empty list where they mean none. */
    private static @Nullable List<List<Integer>> brokersOf(@Nullable List<CreatePartitionsAssignment> assignments) {
        return assignments == null || assignments.isEmpty()
                ? null
                : assignments.stream()
                        .map(CreatePartitionsAssignment::brokerIds)
                        .toList();
    }
}
