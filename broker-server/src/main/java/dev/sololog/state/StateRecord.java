package dev.sololog.state;

import static java.util.Objects.requireNonNull;

import dev.sololog.protocol.Message;
import dev.sololog.protocol.RecordType;
import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.protocol.record.RecordCursor;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The new value of one key of a state machine, as it is stored. A null value is a tombstone.
 *
 * <p>A key begins with its {@link RecordType}'s id and a value with its version, each of 16 bits. So a later release
 * adds a field with a new version, and changes a key with a new type.
 */
@SuppressWarnings("ArrayRecordComponent") // Carried from an encoder to a decoder, never compared.
public record StateRecord(byte[] key, byte @Nullable [] value) {
    public static <K extends Message, V extends Message> StateRecord of(RecordType<K, V> type, K key, V value) {
        return new StateRecord(
                encode(type.id(), key, (short) 0), encode(type.latestVersion(), value, type.latestVersion()));
    }

    public static <K extends Message> StateRecord tombstone(RecordType<K, ?> type, K key) {
        return new StateRecord(encode(type.id(), key, (short) 0), null);
    }

    private static byte[] encode(short prefix, Message fields, short version) {
        return WireWriter.toBytes(out -> {
            out.writeShort(prefix);
            fields.write(out, version);
        });
    }

    /** Type ids are unique only within one log, so {@code type} must belong to this record's log. */
    public boolean is(RecordType<?, ?> type) {
        return prefixOf(key) == type.id();
    }

    public <K extends Message> K key(RecordType<K, ?> type) {
        return type.readKey(keyFields());
    }

    /** Reads the key after its type id, for a field that all keys of a log begin with, such as the group id. */
    public WireReader keyFields() {
        return fieldsOf(key);
    }

    /** Null for a tombstone. Throws for a version that this release does not know. */
    public <V extends Message> @Nullable V value(RecordType<?, V> type) {
        return value == null ? null : requireValue(type);
    }

    /** For a type that has no tombstones. */
    public <V extends Message> V requireValue(RecordType<?, V> type) {
        if (value == null) {
            throw unknownType();
        }
        short version = prefixOf(value);
        if (!type.canRead(version)) {
            throw new UnknownStateException("a record of type " + type.id() + ", version " + version);
        }
        return type.readValue(fieldsOf(value), version);
    }

    /** The version of the value, which must not be a tombstone. */
    public short version() {
        return prefixOf(requireNonNull(value));
    }

    public UnknownStateException unknownType() {
        return new UnknownStateException((value == null ? "a tombstone" : "a record") + " of type " + prefixOf(key));
    }

    private static short prefixOf(byte[] bytes) {
        if (bytes.length < Short.BYTES) {
            throw new UnknownStateException("a record without a type or version");
        }
        return ByteBuffer.wrap(bytes).getShort();
    }

    private static WireReader fieldsOf(byte[] bytes) {
        return new WireReader(ByteBuffer.wrap(bytes, Short.BYTES, bytes.length - Short.BYTES), Integer.MAX_VALUE);
    }

    /** The record at the cursor's current position. */
    public static StateRecord at(RecordCursor cursor) {
        ByteBuffer key = cursor.key();
        ByteBuffer value = cursor.value();
        if (key == null) {
            throw new UnknownStateException("a record without a key");
        }
        return new StateRecord(toArray(key), value == null ? null : toArray(value));
    }

    private static byte[] toArray(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
