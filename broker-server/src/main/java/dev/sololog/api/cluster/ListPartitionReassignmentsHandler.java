package dev.sololog.api.cluster;

import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.ListPartitionReassignmentsRequest;
import dev.sololog.protocol.message.ListPartitionReassignmentsResponse;
import java.util.concurrent.CompletableFuture;

/** With one broker no partition is ever moving. Kafka's topic tool asks each time it describes a topic. */
public record ListPartitionReassignmentsHandler()
        implements Handler<ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse> {
    @Override
    public Api<ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse> api() {
        return Apis.LIST_PARTITION_REASSIGNMENTS;
    }

    @Override
    public CompletableFuture<ListPartitionReassignmentsResponse> handle(
            ListPartitionReassignmentsRequest request, Call call) {
        return CompletableFuture.completedFuture(new ListPartitionReassignmentsResponse().errorMessage(null));
    }
}
