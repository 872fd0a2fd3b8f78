package dev.sololog.network;

import dev.sololog.security.tls.Encryption;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Passes only whole TLS records to Netty's {@code SslHandler}, in the kind of buffer that it needs. An
 * incomplete record waits here in direct memory, counted by the {@link BufferBudget}; Netty would keep it on the heap,
 * together with the whole read buffer that it came in. Owned by the connection's event loop.
 */
final class TlsRecords extends ChannelInboundHandlerAdapter {
    private static final int HEADER_BYTES = 5;
    private static final int LENGTH_AT = 3;
    private static final int FIRST_CONTENT_TYPE = 20;
    private static final int LAST_CONTENT_TYPE = 24;
    private static final int MAX_RECORD_BYTES = (16 + 2) * 1024;

    private final BufferBudget.Holding holding;
    private ByteBuf partial = Unpooled.EMPTY_BUFFER;

    TlsRecords(BufferBudget budget) {
        this.holding = budget.new Holding(() -> {});
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf arrived = (ByteBuf) message;
        ByteBuf all;
        try {
            all = Encryption.bufferFor(context.pipeline(), partial.readableBytes() + arrived.readableBytes())
                    .writeBytes(partial)
                    .writeBytes(arrived);
        } finally {
            arrived.release();
        }
        int end = endOfWholeRecords(all);
        int rest = all.writerIndex() - end;
        keep(
                rest == 0
                        ? Unpooled.EMPTY_BUFFER
                        : context.alloc().directBuffer(rest).writeBytes(all, end, rest));
        context.fireChannelRead(all.writerIndex(end));
    }

    /** Bytes that are not TLS count as whole records, so that the next handler sees and rejects them. */
    private static int endOfWholeRecords(ByteBuf bytes) {
        int end = 0;
        while (end + HEADER_BYTES <= bytes.writerIndex()) {
            int type = bytes.getByte(end);
            int length = bytes.getUnsignedShort(end + LENGTH_AT);
            if (type < FIRST_CONTENT_TYPE || type > LAST_CONTENT_TYPE || length > MAX_RECORD_BYTES) {
                return bytes.writerIndex();
            }
            if (end + HEADER_BYTES + length > bytes.writerIndex()) {
                break;
            }
            end += HEADER_BYTES + length;
        }
        return end;
    }

    private void keep(ByteBuf next) {
        partial.release();
        partial = next;
        holding.hold(next.capacity());
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        keep(Unpooled.EMPTY_BUFFER);
    }
}
