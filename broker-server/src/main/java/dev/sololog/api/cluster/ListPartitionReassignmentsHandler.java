package dev.sololog.api.cluster;

import dev.sololog.api.Replies;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.ListPartitionReassignmentsRequest;
import dev.sololog.protocol.message.ListPartitionReassignmentsResponse;
import dev.sololog.security.acl.Authorizer;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.concurrent.CompletableFuture;

/** With one broker no partition is ever moving. Kafka's topic tool asks each time it describes a topic. */
public record ListPartitionReassignmentsHandler(Authorizer authorizer)
        implements Handler<ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse> {
    @Override
    public Api<ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse> api() {
        return Apis.LIST_PARTITION_REASSIGNMENTS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.DESCRIBE, ResourceType.CLUSTER);
    }

    @Override
    public CompletableFuture<ListPartitionReassignmentsResponse> handle(
            ListPartitionReassignmentsRequest request, Call call) {
        ListPartitionReassignmentsResponse response = new ListPartitionReassignmentsResponse();
        return CompletableFuture.completedFuture(Replies.partNow(
                () -> {
                    authorizer.requireOnCluster(call.caller(), Operation.DESCRIBE);
                    return response.errorMessage(null);
                },
                refusal -> response.errorCode(refusal.error()).errorMessage(refusal.getMessage())));
    }
}
