package dev.sololog.network;

import dev.sololog.security.tls.Encryption;
import dev.sololog.security.tls.ServerTls;
import dev.sololog.storage.log.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslClosedEngineException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.stream.ChunkedInput;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.io.IOException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/**
 * Stands between a connection and its encryption. It tells the session whose certificate the handshake showed, and has
 * records read from their files a piece at a time, as the socket drains. Owned by the connection's event loop.
 */
final class TlsStage extends ChannelDuplexHandler {
    /** Four full TLS records, which leave in one system call. */
    private static final int PIECE_BYTES = 64 * 1024;

    private final ServerTls tls;
    private final SSLEngine engine;
    private final Session session;
    private boolean established;

    private TlsStage(ServerTls tls, SSLEngine engine, Session session) {
        this.tls = tls;
        this.engine = engine;
        this.session = session;
    }

    static void install(ChannelPipeline pipeline, ServerTls tls, Session session) {
        SSLEngine engine = tls.newEngine();
        SslHandler encryption = Encryption.handlerFor(engine);
        encryption.setHandshakeTimeoutMillis(0); // The session has the deadline.
        encryption.setCumulator(TlsStage::gatherOnHeap);
        pipeline.addFirst(encryption, new ChunkedWriteHandler(), new TlsStage(tls, engine, session));
    }

    /** Java's ciphers work on arrays, and would copy each record of a direct buffer into new ones. */
    private static ByteBuf gatherOnHeap(ByteBufAllocator allocator, ByteBuf earlier, ByteBuf arrived) {
        try {
            ByteBuf all = earlier.hasArray()
                            && earlier.refCnt() == 1
                            && earlier.maxFastWritableBytes() >= arrived.readableBytes()
                    ? earlier.retain()
                    : allocator
                            .heapBuffer(earlier.readableBytes() + arrived.readableBytes())
                            .writeBytes(earlier);
            earlier.release();
            return all.writeBytes(arrived);
        } finally {
            arrived.release();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            established = true;
            try {
                session.handshakeEnded(tls.principalOf(engine.getSession()));
            } catch (SSLException e) {
                exceptionCaught(context, e);
            }
        } else {
            context.fireUserEventTriggered(event);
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

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the promise that was passed in.
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        context.write(message instanceof Slice slice ? new Pieces(slice) : message, promise);
    }

    private static final class Pieces implements ChunkedInput<ByteBuf> {
        private final Slice slice;
        private int readBytes;

        Pieces(Slice slice) {
            this.slice = slice;
        }

        @Override
        public ByteBuf readChunk(ByteBufAllocator allocator) throws IOException {
            int size = Math.min(PIECE_BYTES, slice.sizeInBytes() - readBytes);
            ByteBuf piece = allocator.heapBuffer(size, size);
            try {
                slice.pin()
                        .file()
                        .readFully(piece.nioBuffer(0, size), slice.extent().fromPosition() + readBytes);
            } catch (IOException | RuntimeException e) {
                piece.release();
                throw e;
            }
            readBytes += size;
            return piece.writerIndex(size);
        }

        @Override
        @Deprecated
        @SuppressWarnings("InlineMeSuggester") // The interface demands it, and nothing calls it.
        public ByteBuf readChunk(ChannelHandlerContext context) throws IOException {
            return readChunk(context.alloc());
        }

        @Override
        public boolean isEndOfInput() {
            return readBytes == slice.sizeInBytes();
        }

        @Override
        public long length() {
            return slice.sizeInBytes();
        }

        @Override
        public long progress() {
            return readBytes;
        }

        @Override
        public void close() {
            // The call unpins the file when its whole reply has left.
        }
    }
}
