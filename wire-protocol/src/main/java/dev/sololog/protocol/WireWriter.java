package dev.sololog.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.protocol.record.BufferRecords;
import dev.sololog.protocol.record.Records;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends one message to a buffer, on one thread. The mirror of {@link WireReader}. A writer with a limit postpones
 * what remains of lists and byte arrays once it has reached it, so that a large message can be sent in pieces.
 */
public final class WireWriter {
    private static final int MEASURED_PIECE_BYTES = 32 * 1024;
    private static final int USUAL_RECORD_BYTES = 64;

    private final ByteBuf buffer;
    private final long limitIndex;
    private final List<Splice> splices = new ArrayList<>();
    private int openTags;

    public WireWriter(ByteBuf buffer) {
        this(buffer, Integer.MAX_VALUE);
    }

    /** The limit is soft: only lists of structs and byte arrays are postponed, so other fields may still exceed it. */
    public WireWriter(ByteBuf buffer, int limitBytes) {
        this.buffer = buffer;
        this.limitIndex = (long) buffer.writerIndex() + limitBytes;
    }

    public static byte[] toBytes(Consumer<WireWriter> content) {
        WireWriter out = new WireWriter(Unpooled.buffer(USUAL_RECORD_BYTES));
        try {
            content.accept(out);
            if (!out.splices.isEmpty()) {
                throw new IllegalArgumentException("Only records that are in memory can be written to an array");
            }
            return ByteBufUtil.getBytes(out.buffer);
        } finally {
            out.buffer.release();
        }
    }

    /** The parts that were left out of the buffer, in the order in which they belong in it. */
    public List<Splice> splices() {
        return splices;
    }

    /** The total size of the splices. Postponed content is encoded to measure it, and the bytes are discarded. */
    public long splicedBytes() {
        long bytes = 0;
        ByteBuf scratch = Unpooled.buffer(0);
        Deque<Splice> unmeasured = new ArrayDeque<>(splices);
        for (Splice next = unmeasured.poll(); next != null; next = unmeasured.poll()) {
            if (next instanceof Splice.InFile inFile) {
                bytes += inFile.records().sizeInBytes();
            } else if (next instanceof Splice.Postponed postponed) {
                WireWriter piece = new WireWriter(scratch.clear(), MEASURED_PIECE_BYTES);
                postponed.content().accept(piece);
                bytes += scratch.readableBytes();
                unmeasured.addAll(piece.splices);
            }
        }
        scratch.release();
        return bytes;
    }

    /** A tagged field has its size in front, so nothing inside one is postponed. */
    private long roomBytes() {
        return openTags > 0 ? Long.MAX_VALUE : Math.max(0, limitIndex - buffer.writerIndex());
    }

    public void writeBoolean(boolean value) {
        buffer.writeBoolean(value);
    }

    public void writeByte(byte value) {
        buffer.writeByte(value);
    }

    public void writeShort(short value) {
        buffer.writeShort(value);
    }

    public void writeUnsignedShort(char value) {
        writeShort((short) value);
    }

    public void writeInt(int value) {
        buffer.writeInt(value);
    }

    public void writeLong(long value) {
        buffer.writeLong(value);
    }

    public void writeDouble(double value) {
        buffer.writeDouble(value);
    }

    public void writeUuid(UUID value) {
        buffer.writeLong(value.getMostSignificantBits()).writeLong(value.getLeastSignificantBits());
    }

    public void writeUnsignedVarint(int value) {
        int rest = value;
        while ((rest & ~0x7f) != 0) {
            buffer.writeByte(rest | 0x80);
            rest >>>= 7;
        }
        buffer.writeByte(rest);
    }

    /** Throws {@link IllegalArgumentException} for more than 32,767 bytes, which no reader would accept. */
    public void writeString(String value, boolean compact) {
        byte[] bytes = value.getBytes(UTF_8);
        if (bytes.length > Short.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A string of " + bytes.length + " bytes is over the limit of " + Short.MAX_VALUE);
        }
        writeStringLength(bytes.length, compact);
        buffer.writeBytes(bytes);
    }

    public void writeNullableString(@Nullable String value, boolean compact) {
        if (value == null) {
            writeStringLength(-1, compact);
        } else {
            writeString(value, compact);
        }
    }

    public void writeBytes(byte[] value, boolean compact) {
        writeLength(value.length, compact);
        writeBytesFrom(value, 0);
    }

    private void writeBytesFrom(byte[] value, int from) {
        int count = (int) Math.min(value.length - from, roomBytes());
        buffer.writeBytes(value, from, count);
        if (from + count < value.length) {
            postpone(out -> out.writeBytesFrom(value, from + count));
        }
    }

    /** Neither the list nor its elements may change while a part of it is postponed. */
    public void writeMessages(List<? extends Message> list, boolean compact, short version) {
        writeLength(list.size(), compact);
        writeMessagesFrom(list, 0, version);
    }

    private void writeMessagesFrom(List<? extends Message> list, int from, short version) {
        int next = from;
        while (next < list.size() && roomBytes() > 0) {
            list.get(next++).write(this, version);
        }
        if (next < list.size()) {
            int rest = next;
            postpone(out -> out.writeMessagesFrom(list, rest, version));
        }
    }

    private void postpone(Consumer<WireWriter> content) {
        splices.add(new Splice.Postponed(buffer.writerIndex(), content));
    }

    /** Copies records that are in memory. Records in a file become a {@link Splice}, for the caller to send. */
    public void writeRecords(Records records, boolean compact) {
        writeLength(records.sizeInBytes(), compact);
        if (records instanceof BufferRecords inMemory) {
            buffer.writeBytes(inMemory.bytes().duplicate());
        } else {
            splices.add(new Splice.InFile(buffer.writerIndex(), records));
        }
    }

    public <T> void writeList(Collection<T> list, boolean compact, BiConsumer<WireWriter, T> element) {
        writeLength(list.size(), compact);
        for (T value : list) {
            element.accept(this, value);
        }
    }

    /** Writes the length of a list, of bytes or of records; -1 stands for null. */
    public void writeLength(int length, boolean compact) {
        if (compact) {
            writeUnsignedVarint(length + 1);
        } else {
            buffer.writeInt(length);
        }
    }

    /** Starts a tagged field, and returns what to pass to {@link #endTag} once its value is written. */
    public int beginTag(int tag) {
        writeUnsignedVarint(tag);
        openTags++;
        return buffer.writerIndex();
    }

    /**
     * Puts the size in front of the value. Tagged fields are small and rare, so moving the value is cheaper than
     * measuring it first.
     */
    public void endTag(int start) {
        openTags--;
        byte[] value = ByteBufUtil.getBytes(buffer, start, buffer.writerIndex() - start);
        buffer.writerIndex(start);
        writeUnsignedVarint(value.length);
        buffer.writeBytes(value);
    }

    private void writeStringLength(int length, boolean compact) {
        if (compact) {
            writeUnsignedVarint(length + 1);
        } else {
            buffer.writeShort(length);
        }
    }
}
