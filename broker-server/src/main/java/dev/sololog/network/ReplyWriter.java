package dev.sololog.network;

import dev.sololog.protocol.Message;
import dev.sololog.protocol.WireWriter;
import dev.sololog.storage.log.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.DefaultFileRegion;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one connection's replies, as many as are ready into one buffer, with records that are still in their files
 * going by sendfile. It counts the bytes that have not left, which Netty does not for files. Owned by the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write fails all after it, and the last has a listener.
final class ReplyWriter {
    private final ChannelHandlerContext context;
    private final boolean encrypted;
    private final Runnable onSent;
    private @Nullable ByteBuf buffer;
    private long unsentBytes;
    private long unsentBufferBytes;
    private boolean needsFlush;

    ReplyWriter(ChannelHandlerContext context, boolean encrypted, Runnable onSent) {
        this.encrypted = encrypted;
        this.context = context;
        this.onSent = onSent;
    }

    long unsentBytes() {
        return unsentBytes + (buffer == null ? 0 : buffer.readableBytes());
    }

    long heldBytes() {
        return unsentBufferBytes;
    }

    void write(Exchange exchange, Message reply) throws IOException {
        Call call = exchange.call();
        ByteBuf out = buffer != null ? buffer : context.alloc().directBuffer(512);
        buffer = out;
        int start = out.writerIndex();
        WireWriter writer = new WireWriter(out.writeInt(0));
        if (!(reply instanceof Session.BareToken)) {
            exchange.api().writeResponseHeader(writer, call.replyVersion(), call.correlationId());
        }
        reply.write(writer, call.replyVersion());
        long fileBytes = 0;
        for (WireWriter.Splice splice : writer.splices()) {
            fileBytes += splice.records().sizeInBytes();
        }
        out.setInt(start, Math.toIntExact(out.writerIndex() - start - Integer.BYTES + fileBytes));
        if (fileBytes == 0) {
            call.finish();
            return;
        }
        int bufferBytes = out.readableBytes();
        for (WireWriter.Splice splice : writer.splices()) {
            context.write(out.readRetainedSlice(splice.index() - out.readerIndex()), context.voidPromise());
            context.write(transferOf((Slice) splice.records()), context.voidPromise());
        }
        send(bufferBytes, fileBytes, call);
    }

    private Object transferOf(Slice slice) throws IOException {
        if (encrypted) {
            return slice; // TlsStage reads it piece by piece.
        }
        FileChannel file = slice.pin().file().channel();
        return file == null ? Unpooled.wrappedBuffer(slice.copy()) : new PinnedRegion(file, slice);
    }

    /** Netty's own region would close the file, which belongs to the segment. */
    private static final class PinnedRegion extends DefaultFileRegion {
        PinnedRegion(FileChannel file, Slice slice) {
            super(file, slice.extent().fromPosition(), slice.sizeInBytes());
        }

        @Override
        protected void deallocate() {
            // The call unpins the file when its whole reply has left.
        }
    }

    private void send(int bufferBytes, long fileBytes, @Nullable Call pinning) {
        ByteBuf rest = buffer;
        buffer = null;
        needsFlush = true;
        unsentBytes += bufferBytes + fileBytes;
        unsentBufferBytes += bufferBytes;
        context.write(rest).addListener(sent -> {
            unsentBytes -= bufferBytes + fileBytes;
            unsentBufferBytes -= bufferBytes;
            if (pinning != null) {
                pinning.finish();
            }
            if (!sent.isSuccess()) {
                context.close();
            }
            onSent.run();
        });
    }

    void flush() {
        if (buffer != null) {
            send(buffer.readableBytes(), 0, null);
        }
        if (needsFlush) {
            needsFlush = false;
            context.flush();
        }
    }

    void release() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }
}
