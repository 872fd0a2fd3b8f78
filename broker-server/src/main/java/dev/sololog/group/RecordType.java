package dev.sololog.group;

import dev.sololog.protocol.WireWriter;
import dev.sololog.state.StateRecord;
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

    static RecordType read(StateRecord record, long offset) {
        short id = record.type();
        for (RecordType type : values()) {
            if (type.id == id) {
                return type;
            }
        }
        throw record.unknownType(offset);
    }

    short version() {
        return version;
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
        return StateRecord.of(id, key, version, value);
    }
}
