package dev.sololog.network;

import dev.sololog.config.Listener;
import dev.sololog.partition.AppendQueue;
import dev.sololog.partition.Futures;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.MalformedMessageException;
import dev.sololog.protocol.Message;
import dev.sololog.protocol.RequestHeader;
import dev.sololog.protocol.WireReader;
import dev.sololog.security.Caller;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection. Requests take effect in the order sent and are answered in that order, but a Produce does
 * not hold up the next request while it waits for its sync. The connection stops reading while it cannot go on, so a
 * client that sends too much, or reads too little, only slows itself.
 *
 * <p>Owned by its event loop. Other threads only {@link #wake} it.
 */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int MAX_UNANSWERED_REQUESTS = 256;
    private static final int MAX_UNSENT_BYTES = 256 * 1024;

    private final ChannelHandlerContext context;
    private final Session session;
    private final Router router;
    private final Call.Link link;
    private final InetSocketAddress remote;
    private final FrameReader frames;
    private final ReplyWriter replies;
    private final MemoryBudget.Account memory;
    private final Deadlines deadlines;
    private final RequestCounts counts;
    private final Queue<Exchange> unanswered = new ArrayDeque<>(4);
    /** Frames that queued appends, or a request that is with a worker, still point into. */
    private final List<ByteBuf> framesInUse = new ArrayList<>(4);

    private final AtomicBoolean wakeIsQueued = new AtomicBoolean();
    private CompletableFuture<?> gate = CompletableFuture.completedFuture(null);
    private long bytesInUse;
    private long decodedBytes;
    private boolean advancing;
    private boolean inputEnded;
    private boolean draining;
    private boolean closed;

    Connection(
            ChannelHandlerContext context,
            Listener listener,
            Session session,
            Router router,
            NetworkLimits limits,
            MemoryBudget budget,
            RequestCounts counts) {
        Channel channel = context.channel();
        this.context = context;
        this.session = session;
        this.router = router;
        this.counts = counts;
        this.link = new Call.Link(
                listener, (InetSocketAddress) channel.localAddress(), this::execute, new AppendQueue(), session.sasl());
        this.remote = (InetSocketAddress) channel.remoteAddress();
        this.frames = new FrameReader(context.alloc(), limits.maxRequestBytes());
        this.replies = new ReplyWriter(context, listener.usesTls(), this::onSent);
        this.memory = budget.new Account(this::wake);
        this.deadlines = new Deadlines(limits.maxIdleMs());
        channel.config().setRecvByteBufAllocator(new ReadSizer(memory));
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object bytes) {
        deadlines.noteActivity();
        frames.limitForLogin(session.loginFrameLimit());
        frames.add((ByteBuf) bytes);
        advance();
    }

    /** A producer with acks=0 may leave straight after sending, and what it sent must still be stored. */
    @Override
    public void userEventTriggered(ChannelHandlerContext ignored, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            advance();
        }
    }

    private void onSent() {
        deadlines.noteActivity();
        if (!advancing) {
            advance();
        }
    }

    private void wake() {
        if (wakeIsQueued.compareAndSet(false, true)) {
            execute(() -> {
                wakeIsQueued.set(false);
                advance();
            });
        }
    }

    void execute(Runnable task) {
        try {
            context.executor().execute(task);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("Dropped a task for {}, whose event loop has stopped", remote);
        }
    }

    /** Does all that can be done now: begins requests, writes their batches, and sends the replies that are ready. */
    private void advance() {
        advancing = true;
        try {
            do {
                beginRequests();
                sendReplies();
            } while (canBegin());
            regulateReading();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            exceptionCaught(context, e);
        } finally {
            advancing = false;
        }
    }

    private boolean canBegin() {
        return !closed
                && !draining
                && !session.isOver()
                && frames.hasFrame()
                && gate.isDone()
                && unanswered.size() < MAX_UNANSWERED_REQUESTS
                && replies.unsentBytes() < MAX_UNSENT_BYTES
                // Only appends may run ahead of replies, whose size is known only once they are encoded.
                && (frames.isNextProduce() || unanswered.isEmpty());
    }

    private void beginRequests() {
        int begunBefore = unanswered.size();
        try {
            long nowNanos = canBegin() ? System.nanoTime() : 0; // One reading for all that came together.
            while (canBegin()) {
                begin(frames.take(), nowNanos);
            }
        } finally {
            link.appends().flush();
            if (gate.isDone() && (closed || !framesInUse.isEmpty())) {
                framesInUse.forEach(ByteBuf::release);
                framesInUse.clear();
                bytesInUse = 0;
                decodedBytes = closed ? 0 : decodedBytes;
                memory.frameEnded();
            }
        }
        if (unanswered.size() > begunBefore) {
            deadlines.restartFrame();
            wakeWhenDone(gate);
        }
    }

    private void begin(ByteBuf frame, long nowNanos) {
        framesInUse.add(frame);
        bytesInUse += frame.readableBytes();
        Exchange token = session.takeBareToken(frame, link, nowNanos);
        Exchange exchange = token != null ? token : dispatch(frame, nowNanos);
        unanswered.add(exchange);
        decodedBytes += exchange.heapBytes();
        gate = exchange.gate();
    }

    private Exchange dispatch(ByteBuf frame, long nowNanos) {
        WireReader in = router.readerOf(frame);
        RequestHeader header = RequestHeader.read(in);
        Caller caller = new Caller(
                session.admit(header.apiKey(), router),
                remote.getAddress(),
                link.listener().name(),
                Objects.requireNonNullElse(header.clientId(), ""));
        return router.dispatch(header, in, new Call(header, caller, link, nowNanos));
    }

    private void sendReplies() throws IOException {
        long nowNanos = 0;
        while (!closed && !unanswered.isEmpty() && unanswered.element().reply().isDone()) {
            Exchange exchange = unanswered.element();
            Message reply = exchange.reply().join();
            nowNanos = nowNanos == 0 ? System.nanoTime() : nowNanos;
            counts.count(exchange.api(), nowNanos - exchange.call().begunNanos(), reply.firstError());
            if (!exchange.call().isSilent()) {
                replies.write(exchange, reply);
            }
            decodedBytes -= unanswered.remove().heapBytes();
        }
        replies.flush();
        if (!closed && !unanswered.isEmpty() && unanswered.element().call().startAwaiting()) {
            Futures.onDone(unanswered.element().reply(), failure -> wake());
        }
    }

    private void wakeWhenDone(CompletableFuture<?> future) {
        if (!future.isDone() || !framesInUse.isEmpty()) {
            Futures.onDone(future, failure -> wake());
        }
    }

    private void regulateReading() {
        memory.hold(frames.heldBytes() + bytesInUse + decodedBytes + replies.heldBytes());
        if (inputEnded || memory.isBurden()) {
            unanswered.forEach(exchange -> exchange.call().abandon());
        }
        if (isFinished()) {
            close();
        } else if (!closed && !inputEnded) {
            // Reading on while a request waits is how a client's departure is noticed.
            boolean read = !draining
                    && !frames.hasFrame()
                    && (frames.partialBytes() == 0 || memory.mayRead(!unanswered.isEmpty()));
            if (read != context.channel().config().isAutoRead()) {
                context.channel().config().setAutoRead(read);
            }
        }
    }

    private boolean isFinished() {
        boolean nothingAwaited = draining
                ? unanswered.stream().allMatch(exchange -> exchange.call().applied() == null)
                : unanswered.isEmpty() && (session.isOver() || (inputEnded && !frames.hasFrame()));
        return nothingAwaited && replies.unsentBytes() == 0;
    }

    void checkDeadlines(long nowMs) {
        if (!unanswered.isEmpty() && replies.unsentBytes() == 0) {
            deadlines.noteActivity(); // The client waits for us.
        }
        if (!context.channel().config().isAutoRead()) {
            deadlines.restartFrame();
        }
        if (deadlines.isIdle(nowMs)) {
            close();
        } else if (session.isOverdue(nowMs)) {
            exceptionCaught(
                    context, new BadFrameException("it did not log in within " + Session.LOGIN_DEADLINE_MS + " ms"));
        } else if (frames.partialBytes() > 0 && deadlines.isStalled(nowMs, frames.partialBytes())) {
            exceptionCaught(
                    context,
                    new BadFrameException("it stalled after " + frames.partialBytes() + " bytes of a request"));
        } else if (replies.heldBytes() > 0 && memory.isBurden() && deadlines.isSilent(nowMs)) {
            exceptionCaught(context, new BadFrameException("it does not read its replies, and memory is short"));
        }
    }

    /** Begins no more requests, and closes once the appends under way are answered. */
    void drain() {
        draining = true;
        advance();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ignored, Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (closed || session.isOver() || cause instanceof IOException || cause instanceof RejectedExecutionException) {
            LOG.debug("Lost the connection from {}", remote, cause);
        } else if (cause instanceof BadFrameException || cause instanceof ApiException) {
            LOG.warn("Closing the connection from {}: {}", remote, cause.getMessage());
            replies.flush();
        } else if (cause instanceof MalformedMessageException) {
            LOG.warn("Closing the connection from {}: it sent a malformed request ({})", remote, cause.getMessage());
        } else {
            LOG.error("Closing the connection from {} after an unexpected failure", remote, cause);
        }
        close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // channelInactive follows either way.
    void close() {
        if (!closed) {
            closed = true;
            replies.release();
            context.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ignored) {
        closed = true;
        frames.release();
        replies.release();
        for (Exchange exchange : unanswered) {
            exchange.call().abandon();
            Futures.onDone(exchange.reply(), failure -> exchange.call().finish());
        }
        unanswered.clear();
        advance();
    }
}
