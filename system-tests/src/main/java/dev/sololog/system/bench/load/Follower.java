package dev.sololog.system.bench.load;

import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.FetchRequest;
import dev.sololog.protocol.message.FetchResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.stream.Stream;

/** A reader that long-polls the end of a topic's one partition, and checks that every offset comes once. */
public final class Follower implements Crowd.Member<FetchRequest, FetchResponse> {
    private static final int MAX_WAIT_MS = 500;
    private static final int MAX_BYTES = 16 * 1024;

    private final String topic;
    private long offset;

    private Follower(String topic) {
        this.topic = topic;
    }

    public static Crowd<FetchRequest, FetchResponse> crowd(InetSocketAddress broker, String topic, int readers)
            throws IOException {
        return new Crowd<>(
                broker,
                Apis.FETCH,
                Frames.VERSION,
                Stream.generate(() -> new Follower(topic)).limit(readers).toList());
    }

    @Override
    public FetchRequest next() {
        return Frames.fetch(topic, 0, offset, MAX_BYTES).minBytes(1).maxWaitMs(MAX_WAIT_MS);
    }

    @Override
    public void check(FetchResponse answer) {
        RawClient.visit(answer, topic, offset, batch -> {
            if (batch.baseOffset() != offset) {
                throw new IllegalStateException(
                        "Offset " + offset + " of " + topic + " was next, but " + batch + " came");
            }
            offset = batch.nextOffset();
        });
    }
}
