package dev.sololog.network;

import dev.sololog.protocol.Message;
import dev.sololog.protocol.WireWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.util.ReferenceCounted;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one connection's replies, putting all that are ready into one buffer. A reply that has records in files, or
 * is larger than the budget allows, goes as a {@link ReplyStream}, and the next reply waits until that is sent. This
 * class counts the unsent bytes itself, since Netty does not count file regions. Owned by the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write fails all later ones; the last has a listener.
final class ReplyWriter {
    private static final int MAX_UNSENT_BYTES = 256 * 1024;

    /** Four full TLS records, which leave in one system call. */
    private static final int MAX_STREAMED_PIECE_BYTES = 64 * 1024;

    private final Channel channel;
    private final BufferBudget budget;
    private final boolean encrypted;
    private final Runnable onSent;
    private @Nullable ByteBuf buffer;
    private @Nullable ReplyStream stream;
    /** The call whose reply is being streamed, until its last byte has been sent. */
    private @Nullable Call streamed;
    /** The memory of the buffers that were handed to Netty and are not sent yet. */
    private long unsentBytes;

    private int unfinishedWrites;

    ReplyWriter(Channel channel, BufferBudget budget, boolean encrypted, Runnable onSent) {
        this.channel = channel;
        this.budget = budget;
        this.encrypted = encrypted;
        this.onSent = onSent;
    }

    boolean isIdle() {
        return buffer == null && streamed == null && unfinishedWrites == 0;
    }

    boolean isStreaming() {
        return streamed != null;
    }

    /** Whether the client keeps up well enough for another request to begin. */
    boolean hasRoom() {
        return streamed == null
                && (unsentBytes == 0 || unsentBytes < Math.min(MAX_UNSENT_BYTES, budget.replyPieceBytes()));
    }

    /** Whether the stream's next piece can be built, because the previous piece has been sent. */
    boolean canContinue() {
        return stream != null && unfinishedWrites == 0;
    }

    long heldBytes() {
        return unsentBytes + (stream == null ? 0 : stream.heldBytes());
    }

    /** Whether the reply being streamed holds heap that other requests need. */
    boolean holdsNeededHeap() {
        return streamed != null && streamed.reservation().holdsScarceMemory();
    }

    /** A number that changes as the socket takes bytes, even in the midst of one write. */
    int progress() {
        ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
        return unsent == null ? 0 : Long.hashCode(31 * unsent.totalPendingWriteBytes() + unsent.currentProgress());
    }

    /** Encodes a reply, finishes its call now or once it is sent, and returns its size. Not allowed while {@link #isStreaming}. */
    int write(Exchange exchange, Message reply) {
        Call call = exchange.call();
        ByteBuf out = buffer != null ? buffer : channel.alloc().directBuffer(512);
        buffer = out;
        int start = out.writerIndex();
        WireWriter writer = new WireWriter(out.writeInt(0), budget.replyPieceBytes());
        if (!(reply instanceof ConnectionAuth.BareToken)) {
            exchange.api().writeResponseHeader(writer, call.replyVersion(), call.correlationId());
        }
        reply.write(writer, call.replyVersion());
        long splicedBytes = writer.splices().isEmpty() ? 0 : writer.splicedBytes();
        int size = Math.toIntExact(out.writerIndex() - start + splicedBytes);
        out.setInt(start, size - Integer.BYTES);
        if (splicedBytes == 0) {
            call.finish();
        } else {
            buffer = null;
            stream = new ReplyStream(channel, encrypted, out, writer.splices(), splicedBytes);
            streamed = call;
            if (!call.reservation().tryHoldReply(splicedBytes)) {
                channel.close(); // There is no heap for the reply. The client reconnects and retries.
            }
        }
        return size;
    }

    /** Sends the encoded replies, and then the next piece of the stream, if there is one. */
    void flush() throws IOException {
        flushEncoded();
        if (stream != null && unfinishedWrites == 0) {
            continueStream(stream);
        }
    }

    /** Sends the replies that are encoded whole. */
    void flushEncoded() {
        ByteBuf whole = buffer;
        if (whole != null) {
            buffer = null;
            send(whole, whole.capacity());
        }
    }

    private void continueStream(ReplyStream parts) throws IOException {
        int pieceBytes = Math.min(MAX_STREAMED_PIECE_BYTES, budget.replyPieceBytes());
        long takenBytes = 0;
        while (parts.hasNext() && (takenBytes < pieceBytes || !parts.nextNeedsMemory())) {
            ReferenceCounted next = parts.next((int) Math.max(pieceBytes / 2, pieceBytes - takenBytes));
            takenBytes += next instanceof ByteBuf bytes ? bytes.capacity() : 0;
            channel.write(next, channel.voidPromise());
        }
        if (!parts.hasNext()) {
            if (parts.remainingBytes() != 0) {
                throw new IllegalStateException("A reply changed while it was sent");
            }
            stream = null;
        }
        send(Unpooled.EMPTY_BUFFER, takenBytes);
    }

    /** Writes and flushes the buffer. {@code bytes} count as held until it and all earlier writes are sent. */
    private void send(ByteBuf last, long bytes) {
        unsentBytes += bytes;
        unfinishedWrites++;
        channel.write(last).addListener(sent -> {
            unsentBytes -= bytes;
            unfinishedWrites--;
            finishIfSent();
            if (!sent.isSuccess()) {
                channel.close();
            }
            onSent.run();
        });
        channel.flush();
    }

    private void finishIfSent() {
        if (streamed != null && stream == null && unfinishedWrites == 0) {
            streamed.finish();
            streamed = null;
        }
    }

    /** Releases the buffers that have not been handed to Netty. */
    void release() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
        if (stream != null) {
            stream.release();
            stream = null;
        }
        finishIfSent();
    }
}
