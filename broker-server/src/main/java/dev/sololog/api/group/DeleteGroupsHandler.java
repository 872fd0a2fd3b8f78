package dev.sololog.api.group;

import dev.sololog.api.Replies;
import dev.sololog.group.GroupCoordinator;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.DeleteGroupsRequest;
import dev.sololog.protocol.message.DeleteGroupsResponse;
import dev.sololog.protocol.message.DeleteGroupsResponse.DeletableGroupResult;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.concurrent.CompletableFuture;

record DeleteGroupsHandler(GroupCoordinator groups) implements Handler<DeleteGroupsRequest, DeleteGroupsResponse> {
    @Override
    public Api<DeleteGroupsRequest, DeleteGroupsResponse> api() {
        return Apis.DELETE_GROUPS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.DELETE, ResourceType.GROUP);
    }

    @Override
    public CompletableFuture<DeleteGroupsResponse> handle(DeleteGroupsRequest request, Call call) {
        return Replies.eachDistinct(request.groupsNames(), id -> delete(id, call))
                .thenApply(results -> new DeleteGroupsResponse().results(results));
    }

    private CompletableFuture<DeletableGroupResult> delete(String groupId, Call call) {
        DeletableGroupResult result = new DeletableGroupResult().groupId(groupId);
        return Replies.part(
                () -> groups.deleteGroup(call.caller(), groupId),
                done -> result,
                refusal -> result.errorCode(refusal.error()).errorMessage(refusal.getMessage()));
    }
}
