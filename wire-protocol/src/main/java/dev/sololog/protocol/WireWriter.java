package dev.sololog.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.protocol.record.BufferRecords;
import dev.sololog.protocol.record.Records;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends one message to a buffer, on one thread. The mirror of {@link WireReader}. */
public final class WireWriter {
    /** Records that were left out of the buffer, and the index in it at which their bytes belong. */
    public record Splice(int index, Records records) {}

    private final ByteBuf buffer;
    private final List<Splice> splices = new ArrayList<>();

    public WireWriter(ByteBuf buffer) {
        this.buffer = buffer;
    }

    public static byte[] toBytes(Consumer<WireWriter> content) {
        WireWriter out = new WireWriter(Unpooled.buffer());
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

    /** In the order of their indexes. */
    public List<Splice> splices() {
        return splices;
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
        buffer.writeBytes(value);
    }

    /** Copies records that are in memory. Any others become a {@link Splice}, for the caller to send from their file. */
    public void writeRecords(Records records, boolean compact) {
        writeLength(records.sizeInBytes(), compact);
        if (records instanceof BufferRecords inMemory) {
            buffer.writeBytes(inMemory.bytes().duplicate());
        } else {
            splices.add(new Splice(buffer.writerIndex(), records));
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
        return buffer.writerIndex();
    }

    /** Puts the size in front of the value. Tags are small and rare, so moving one beats measuring it first. */
    public void endTag(int start) {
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
