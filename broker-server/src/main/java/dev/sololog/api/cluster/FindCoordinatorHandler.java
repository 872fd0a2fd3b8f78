package dev.sololog.api.cluster;

import dev.sololog.api.Node;
import dev.sololog.config.Endpoint;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.FindCoordinatorRequest;
import dev.sololog.protocol.message.FindCoordinatorResponse;
import dev.sololog.protocol.message.FindCoordinatorResponse.Coordinator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** This broker coordinates every group and every transaction. */
public record FindCoordinatorHandler(Node node) implements Handler<FindCoordinatorRequest, FindCoordinatorResponse> {
    private static final byte GROUP = 0;
    private static final byte TRANSACTION = 1;

    @Override
    public Api<FindCoordinatorRequest, FindCoordinatorResponse> api() {
        return Apis.FIND_COORDINATOR;
    }

    @Override
    public CompletableFuture<FindCoordinatorResponse> handle(FindCoordinatorRequest request, Call call) {
        Endpoint endpoint = node.endpointFor(call);
        Function<String, Coordinator> find = key -> request.keyType() == GROUP || request.keyType() == TRANSACTION
                ? new Coordinator()
                        .key(key)
                        .nodeId(node.id())
                        .host(endpoint.host())
                        .port(endpoint.port())
                : new Coordinator()
                        .key(key)
                        .nodeId(-1)
                        .port(-1)
                        .errorCode(ErrorCode.INVALID_REQUEST)
                        .errorMessage("Only groups and transactions have a coordinator.");
        // Each version of the reply carries either the one answer or the list.
        Coordinator single = find.apply(request.key());
        return CompletableFuture.completedFuture(new FindCoordinatorResponse()
                .errorCode(single.errorCode())
                .errorMessage(single.errorMessage())
                .nodeId(single.nodeId())
                .host(single.host())
                .port(single.port())
                .coordinators(request.coordinatorKeys().stream().map(find).toList()));
    }
}
