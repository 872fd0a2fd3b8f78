package dev.sololog.api.record;

import dev.sololog.api.Replies;
import dev.sololog.metadata.ProducerIds;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.InitProducerIdRequest;
import dev.sololog.protocol.message.InitProducerIdResponse;
import java.util.concurrent.CompletableFuture;

/** Gives an idempotent producer a new id. */
public record InitProducerIdHandler(ProducerIds ids) implements Handler<InitProducerIdRequest, InitProducerIdResponse> {
    @Override
    public Api<InitProducerIdRequest, InitProducerIdResponse> api() {
        return Apis.INIT_PRODUCER_ID;
    }

    @Override
    public CompletableFuture<InitProducerIdResponse> handle(InitProducerIdRequest request, Call call) {
        if (request.transactionalId() != null) {
            return CompletableFuture.completedFuture(refusal(ErrorCode.UNSUPPORTED_VERSION));
        }
        return Replies.part(
                ids::next,
                new InitProducerIdResponse()::producerId,
                failure -> refusal(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS));
    }

    private static InitProducerIdResponse refusal(ErrorCode error) {
        return new InitProducerIdResponse().errorCode(error).producerEpoch((short) -1);
    }
}
