package dev.sololog.network;

import dev.sololog.protocol.Splice;
import dev.sololog.protocol.WireWriter;
import dev.sololog.security.tls.Encryption;
import dev.sololog.storage.log.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.DefaultFileRegion;
import io.netty.util.ReferenceCounted;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A reply that is not all in one buffer, as a sequence of parts to write. Records go from their segment files by
 * sendfile. Parts that need memory (the unencoded rest of a large reply, and records that must be encrypted) are built
 * one piece at a time, so a slow client ties up little memory. Owned by the connection's event loop.
 */
final class ReplyStream {
    private sealed interface ReplyPart {}

    private record Encoded(ByteBuf bytes) implements ReplyPart {}

    private record Unencoded(Splice.Postponed rest) implements ReplyPart {}

    private record Unread(Slice slice, int fromByte) implements ReplyPart {}

    private final Channel channel;
    private final boolean encrypted;
    private final Deque<ReplyPart> parts = new ArrayDeque<>();
    private long remainingBytes;
    private long heldBytes;

    /** Takes ownership of {@code start}, the encoded bytes that the splices are to be inserted into. */
    ReplyStream(Channel channel, boolean encrypted, ByteBuf start, List<Splice> splices, long splicedBytes) {
        this.channel = channel;
        this.encrypted = encrypted;
        this.remainingBytes = start.readableBytes() + splicedBytes;
        prepend(start, splices);
    }

    private void prepend(ByteBuf buffer, List<Splice> splices) {
        boolean leavesAtOnce = splices.stream().allMatch(this::goesBySendfile);
        for (int i = splices.size() - 1; i >= 0; i--) {
            Splice splice = splices.get(i);
            int length = buffer.writerIndex() - splice.index();
            if (length > 0) {
                // Copy bytes that may have to wait, since a slice would keep the whole buffer alive.
                prepend(
                        leavesAtOnce
                                ? buffer.retainedSlice(splice.index(), length)
                                : buffer.copy(splice.index(), length));
            }
            buffer.writerIndex(splice.index());
            parts.addFirst(
                    splice instanceof Splice.Postponed rest ? new Unencoded(rest) : new Unread(sliceOf(splice), 0));
        }
        prepend(buffer);
    }

    private void prepend(ByteBuf bytes) {
        heldBytes += bytes.readableBytes();
        parts.addFirst(new Encoded(bytes));
    }

    private static Slice sliceOf(Splice splice) {
        return (Slice) ((Splice.InFile) splice).records();
    }

    private boolean goesBySendfile(Splice splice) {
        return !encrypted && splice instanceof Splice.InFile;
    }

    boolean hasNext() {
        return !parts.isEmpty();
    }

    /** Whether {@link #next} would take more memory. */
    boolean nextNeedsMemory() {
        ReplyPart next = parts.element();
        return next instanceof Unencoded || (encrypted && next instanceof Unread);
    }

    /** The next buffer or file region, which the caller then owns. A new buffer has about {@code pieceBytes}. */
    ReferenceCounted next(int pieceBytes) throws IOException {
        if (parts.element() instanceof Unencoded unencoded) {
            parts.remove();
            encode(unencoded.rest(), pieceBytes);
        }
        ReplyPart part = parts.remove();
        if (part instanceof Unread unread) {
            return read(unread.slice(), unread.fromByte(), pieceBytes);
        }
        ByteBuf bytes = ((Encoded) part).bytes();
        heldBytes -= bytes.readableBytes();
        remainingBytes -= bytes.readableBytes();
        return bytes;
    }

    private void encode(Splice.Postponed rest, int pieceBytes) {
        ByteBuf piece = channel.alloc().directBuffer();
        WireWriter writer = new WireWriter(piece, pieceBytes);
        try {
            rest.content().accept(writer);
        } finally {
            prepend(piece, writer.splices());
        }
    }

    private ReferenceCounted read(Slice slice, int fromByte, int pieceBytes) throws IOException {
        FileChannel file = encrypted ? null : slice.pin().file().channel();
        if (file != null) {
            remainingBytes -= slice.sizeInBytes();
            return new PinnedRegion(file, slice);
        }
        int size = Math.min(pieceBytes, slice.sizeInBytes() - fromByte);
        ByteBuf piece = Encryption.bufferFor(channel.pipeline(), size);
        try {
            slice.pin()
                    .file()
                    .readFully(piece.nioBuffer(0, size), slice.extent().fromPosition() + fromByte);
        } catch (IOException | RuntimeException e) {
            piece.release();
            throw e;
        }
        if (fromByte + size < slice.sizeInBytes()) {
            parts.addFirst(new Unread(slice, fromByte + size));
        }
        remainingBytes -= size;
        return piece.writerIndex(size);
    }

    /** What is left of the size that the reply announced. */
    long remainingBytes() {
        return remainingBytes;
    }

    long heldBytes() {
        return heldBytes;
    }

    void release() {
        for (ReplyPart part = parts.poll(); part != null; part = parts.poll()) {
            if (part instanceof Encoded encoded) {
                encoded.bytes().release();
            }
        }
    }

    /** Netty's own region would close the file, which belongs to the segment. */
    private static final class PinnedRegion extends DefaultFileRegion {
        PinnedRegion(FileChannel file, Slice slice) {
            super(file, slice.extent().fromPosition(), slice.sizeInBytes());
        }

        @Override
        protected void deallocate() {
            // Call.finish unpins the file once the whole reply has been sent.
        }
    }
}
