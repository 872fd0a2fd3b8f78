package dev.sololog.network;

import dev.sololog.security.tls.Encryption;
import dev.sololog.security.tls.ServerTls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslClosedEngineException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/**
 * The Netty handler between TLS and the {@link Connection}. It gives the {@link ConnectionAuth} the principal from the
 * handshake, and turns TLS failures into readable messages. Owned by the connection's event loop.
 */
final class TlsStage extends ChannelInboundHandlerAdapter {
    private final ServerTls tls;
    private final SSLEngine engine;
    private final ConnectionAuth auth;
    private boolean established;

    private TlsStage(ServerTls tls, SSLEngine engine, ConnectionAuth auth) {
        this.tls = tls;
        this.engine = engine;
        this.auth = auth;
    }

    static void install(ChannelPipeline pipeline, ServerTls tls, ConnectionAuth auth, BufferBudget buffers) {
        SSLEngine engine = tls.newQuickEngine(pipeline.channel().alloc());
        SslHandler encryption = Encryption.handlerFor(engine);
        encryption.setHandshakeTimeoutMillis(
                0); // ConnectionAuth enforces the login deadline, which covers the handshake.
        pipeline.addFirst(new TlsRecords(buffers), encryption, new TlsStage(tls, engine, auth));
    }

    /** Copies decrypted bytes to direct memory, since requests may have to wait and the budget counts only that. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf decrypted = (ByteBuf) message;
        if (decrypted.isDirect()) {
            context.fireChannelRead(decrypted);
            return;
        }
        ByteBuf direct;
        try {
            direct = context.alloc().directBuffer(decrypted.readableBytes()).writeBytes(decrypted);
        } finally {
            decrypted.release();
        }
        context.fireChannelRead(direct);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            established = true;
            acknowledgeAtOnce(context.channel());

            try {
                auth.handshakeEnded(tls.principalOf(engine.getSession()));
            } catch (SSLException e) {
                exceptionCaught(context, e);
            }
        } else if (event instanceof SslCloseCompletionEvent goodbye && goodbye.isSuccess()) {
            // The client has sent close_notify. It sends no more, and may wait for the broker to close.
            context.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
        } else {
            context.fireUserEventTriggered(event);
        }
    }

    /**
     * If the client has the handshake's last word, Linux delays its acknowledgement by 40 ms. A client that uses Nagle's
     * algorithm would hold back its first request for that long.
     */
    private static void acknowledgeAtOnce(Channel channel) {
        if (channel instanceof EpollSocketChannel socket && socket.isActive()) {
            socket.config().setTcpQuickAck(true);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Throwable cause =
                failure instanceof DecoderException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof NotSslRecordException) { // Its message would show the bytes, which may hold a password.
            cause = new BadFrameException("it sent plaintext to a TLS listener; check the client's security.protocol");
        } else if (cause instanceof SSLHandshakeException && established) {
            cause = new BadFrameException("it asked to renegotiate TLS, which is not served");
        } else if (cause instanceof SSLException && !(cause instanceof SslClosedEngineException)) {
            cause = new BadFrameException("TLS failed: " + cause.getMessage());
        }
        context.fireExceptionCaught(cause);
    }
}
