package dev.sololog.security.tls;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLEngine;

/** Encrypts a connection, on any of the broker's ports. */
public final class Encryption {
    private Encryption() {}

    /**
     * A TLS handler that refuses renegotiation. In TLS 1.2 a client may renegotiate any number of times, at a far
     * higher cost to the broker than to itself. Java's switch for this applies to the whole process, so the engine's
     * cipher suites are instead cleared after the first handshake. BoringSSL never renegotiates.
     */
    public static SslHandler handlerFor(SSLEngine engine) {
        SslHandler handler = new SslHandler(engine);
        if (!BoringSsl.runs(engine)) {
            handler.handshakeFuture().addListener(ended -> engine.setEnabledCipherSuites(new String[0]));
        }
        return handler;
    }

    /** A buffer of the kind that the pipeline's cipher works on. */
    public static ByteBuf bufferFor(ChannelPipeline pipeline, int bytes) {
        SslHandler handler = pipeline.get(SslHandler.class);
        ByteBufAllocator allocator = pipeline.channel().alloc();
        return handler != null && BoringSsl.runs(handler.engine())
                ? allocator.directBuffer(bytes, bytes)
                : allocator.heapBuffer(bytes, bytes);
    }
}
