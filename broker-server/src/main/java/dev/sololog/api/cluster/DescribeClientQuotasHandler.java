package dev.sololog.api.cluster;

import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.DescribeClientQuotasRequest;
import dev.sololog.protocol.message.DescribeClientQuotasResponse;
import java.util.concurrent.CompletableFuture;

/** No client has a quota, since none can be set. Tools ask in passing. */
public record DescribeClientQuotasHandler()
        implements Handler<DescribeClientQuotasRequest, DescribeClientQuotasResponse> {
    @Override
    public Api<DescribeClientQuotasRequest, DescribeClientQuotasResponse> api() {
        return Apis.DESCRIBE_CLIENT_QUOTAS;
    }

    @Override
    public CompletableFuture<DescribeClientQuotasResponse> handle(DescribeClientQuotasRequest request, Call call) {
        return CompletableFuture.completedFuture(new DescribeClientQuotasResponse().errorMessage(null));
    }
}
