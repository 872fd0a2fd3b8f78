package dev.sololog.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.flow.FlowControlHandler;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One HTTP client. The next request is read only when the last reply has left, and each must arrive whole, and its
 * reply be taken, within a deadline. Owned by the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever goes wrong ends in a close, which nothing waits for.
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
    private static final int MAX_LINE_BYTES = 128 * 1024;
    private static final int MAX_HEADER_BYTES = 64 * 1024;
    private static final int MAX_BODY_BYTES = 4 << 20;
    /** Bodies that are still arriving or being served, over all connections. */
    private static final int MAX_HELD_BYTES = 16 << 20;

    private static final long PATIENCE_SECONDS = 75;
    private static final String CONTENT_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final Site site;
    private final AtomicInteger heldByAll;
    private ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private @Nullable HttpRequest head;
    private @Nullable HttpError refusal;
    private @Nullable Future<?> deadline;
    private boolean serving;

    private HttpConnection(Site site, AtomicInteger heldByAll) {
        this.site = site;
        this.heldByAll = heldByAll;
    }

    static void attach(ChannelPipeline pipeline, Site site, AtomicInteger heldByAll) {
        HttpDecoderConfig limits =
                new HttpDecoderConfig().setMaxInitialLineLength(MAX_LINE_BYTES).setMaxHeaderSize(MAX_HEADER_BYTES);
        pipeline.addLast(
                new TlsDetector(site),
                new HttpServerCodec(limits),
                new HttpServerExpectContinueHandler(),
                new FlowControlHandler(),
                new HttpConnection(site, heldByAll));
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        awaitRequest(context);
    }

    private void awaitRequest(ChannelHandlerContext context) {
        restartDeadline(context);
        serving = false;
        context.channel().config().setAutoRead(true);
    }

    private void restartDeadline(ChannelHandlerContext context) {
        if (deadline != null) {
            deadline.cancel(false);
        }
        deadline = context.executor().schedule(() -> context.close(), PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (part instanceof HttpRequest request) {
            head = request;
        }
        if (part.decoderResult().isFailure()) {
            send(
                    context,
                    new HttpError(400, "That is not an HTTP request, or its headers are too long.").toResponse(),
                    false);
            return;
        }
        if (part instanceof HttpContent content && refusal == null) {
            keep(content.content());
        }
        if (part instanceof LastHttpContent && head != null) {
            serve(context, head);
        }
    }

    /** What follows a refused body is read and dropped, so that the client gets to see the reply. */
    private void keep(ByteBuf bytes) {
        if (body.size() + bytes.readableBytes() > MAX_BODY_BYTES) {
            refusal = new HttpError(413, "A request may have at most " + (MAX_BODY_BYTES >> 20) + " MiB.");
        } else if (bytes.isReadable() && heldByAll.get() > MAX_HELD_BYTES) {
            refusal = new HttpError(503, "Too many large requests are under way. Try again.");
        } else {
            heldByAll.addAndGet(bytes.readableBytes());
            body.writeBytes(ByteBufUtil.getBytes(bytes));
        }
    }

    private void serve(ChannelHandlerContext context, HttpRequest request) {
        serving = true;
        context.channel().config().setAutoRead(false);
        restartDeadline(context);
        answer(context, request)
                .exceptionally(HttpConnection::explain)
                .thenAcceptAsync(
                        response -> send(context, response, HttpUtil.isKeepAlive(request)), context.executor());
    }

    private CompletableFuture<Response> answer(ChannelHandlerContext context, HttpRequest request) {
        try {
            return refusal != null
                    ? CompletableFuture.failedFuture(refusal)
                    : site.serve(new Request(request, body.toByteArray(), context.channel()));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static Response explain(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof HttpError error) {
            return error.toResponse();
        }
        if (cause instanceof RejectedExecutionException) {
            return new HttpError(503, "The broker is stopping.").toResponse();
        }
        LOG.error("An HTTP request failed unexpectedly", cause);
        return new HttpError(500, "The request failed unexpectedly. The broker's log says why.").toResponse();
    }

    private void send(ChannelHandlerContext context, Response response, boolean keepAlive) {
        forgetRequest();
        FullHttpResponse reply = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                Unpooled.wrappedBuffer(response.body()));
        reply.headers()
                .set("Content-Length", response.body().remaining())
                .set("Connection", keepAlive ? "keep-alive" : "close")
                .set("Cache-Control", "no-store")
                .set("Content-Security-Policy", CONTENT_POLICY)
                .set("Cross-Origin-Resource-Policy", "same-origin")
                .set("Referrer-Policy", "same-origin")
                .set("X-Content-Type-Options", "nosniff");
        response.headers().forEach(reply.headers()::set);
        context.writeAndFlush(reply).addListener(sent -> {
            if (keepAlive && sent.isSuccess()) {
                awaitRequest(context);
            } else {
                context.close();
            }
        });
    }

    private void forgetRequest() {
        heldByAll.addAndGet(-body.size());
        body = new ByteArrayOutputStream(0);
        head = null;
        refusal = null;
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (deadline != null) {
            deadline.cancel(false);
        }
        if (!serving) {
            forgetRequest();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Lost the HTTP connection from {}", context.channel().remoteAddress(), cause);
        context.close();
    }
}
