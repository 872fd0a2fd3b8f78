package dev.sololog.http;

import dev.sololog.security.tls.Encryption;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import javax.net.ssl.SSLEngine;

/** Lets one port speak HTTP and HTTPS, so that health checks need no certificate. It leaves after the first byte. */
final class TlsDetector extends ChannelInboundHandlerAdapter {
    static final String TLS = "tls";

    private static final byte HANDSHAKE_RECORD = 0x16;

    private final Site site;

    TlsDetector(Site site) {
        this.site = site;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        SSLEngine engine = bytes.getByte(bytes.readerIndex()) == HANDSHAKE_RECORD ? site.newTlsEngine() : null;
        if (engine != null) {
            context.pipeline().addAfter(context.name(), TLS, Encryption.handlerFor(engine));
        }
        context.fireChannelRead(message);
        context.pipeline().remove(this);
    }
}
