package dev.sololog.api.cluster;

import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.DescribeAclsRequest;
import dev.sololog.protocol.message.DescribeAclsResponse;
import java.util.concurrent.CompletableFuture;

/** Says that there is no authorizer, which is how tools learn to hide their ACL pages. */
public record DescribeAclsHandler() implements Handler<DescribeAclsRequest, DescribeAclsResponse> {
    @Override
    public Api<DescribeAclsRequest, DescribeAclsResponse> api() {
        return Apis.DESCRIBE_ACLS;
    }

    @Override
    public CompletableFuture<DescribeAclsResponse> handle(DescribeAclsRequest request, Call call) {
        return CompletableFuture.completedFuture(new DescribeAclsResponse()
                .errorCode(ErrorCode.SECURITY_DISABLED)
                .errorMessage("The broker has no authorizer."));
    }
}
