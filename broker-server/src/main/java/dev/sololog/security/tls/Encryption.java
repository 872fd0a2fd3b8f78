package dev.sololog.security.tls;

import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLEngine;

/** Encrypts a connection, on any of the broker's ports. */
public final class Encryption {
    private Encryption() {}

    /**
     * Takes one handshake and no more. In TLS 1.2 a client may ask for any number, each far dearer to the broker than to
     * itself. Java's own switch holds for the whole process, so the engine is instead left nothing to agree on.
     */
    public static SslHandler handlerFor(SSLEngine engine) {
        SslHandler handler = new SslHandler(engine);
        handler.handshakeFuture().addListener(ended -> engine.setEnabledCipherSuites(new String[0]));
        return handler;
    }
}
