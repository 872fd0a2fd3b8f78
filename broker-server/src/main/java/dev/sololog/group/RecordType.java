package dev.sololog.group;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.state.StateRecord;
import dev.sololog.state.UnknownStateException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records of the group log. A key is the type, the group id and, for some, a member id; a value begins with its
 * version. Each record stands alone and they may come in any order, since compaction keeps only the last of each key.
 */
enum RecordType {
    /** Kafka's own format, which {@link StoredOffset} writes. */
    OFFSET(1, 4),
    CLASSIC_GROUP(1000, 0),
    CLASSIC_MEMBER(1001, 0),
    CONSUMER_GROUP(1002, 0),
    SUBSCRIPTION(1003, 0),
    TARGET(1004, 0),
    PROGRESS(1005, 0);

    private final short id;
    private final short version;

    RecordType(int id, int version) {
        this.id = (short) id;
        this.version = (short) version;
    }

    static RecordType read(WireReader key, long offset) {
        short id = key.readShort();
        for (RecordType type : values()) {
            if (type.id == id) {
                return type;
            }
        }
        throw new UnknownStateException("a group record of type " + id + " at offset " + offset);
    }

    short version() {
        return version;
    }

    /** Returns a reader that is past the version, or null for a removal. */
    @Nullable
    WireReader openValue(StateRecord record, long offset) {
        byte[] bytes = record.value();
        if (bytes == null) {
            return null;
        }
        WireReader value = new WireReader(ByteBuffer.wrap(bytes));
        short found = value.readShort();
        if (found != version) {
            throw new UnknownStateException(
                    "a group record of type " + id + ", version " + found + " at offset " + offset);
        }
        return value;
    }

    /** Here and below, a null value makes a removal. */
    StateRecord ofGroup(Group group, @Nullable Consumer<WireWriter> value) {
        return of(key -> key.writeString(group.id, false), value);
    }

    StateRecord ofMember(Group group, String memberId, @Nullable Consumer<WireWriter> value) {
        return of(
                key -> {
                    key.writeString(group.id, false);
                    key.writeString(memberId, false);
                },
                value);
    }

    StateRecord of(Consumer<WireWriter> key, @Nullable Consumer<WireWriter> value) {
        return new StateRecord(prefixed(id, key), value == null ? null : prefixed(version, value));
    }

    private static byte[] prefixed(short prefix, Consumer<WireWriter> content) {
        return WireWriter.toBytes(out -> {
            out.writeShort(prefix);
            content.accept(out);
        });
    }
}
