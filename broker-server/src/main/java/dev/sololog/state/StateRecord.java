package dev.sololog.state;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The new value of one key of a state machine. A null value removes the key.
 *
 * <p>A key begins with its type and a value with its version, each of 16 bits. So a later release adds a field with a new
 * version, and changes a key with a new type.
 */
@SuppressWarnings("ArrayRecordComponent") // Carried from an encoder to a decoder, never compared.
public record StateRecord(byte[] key, byte @Nullable [] value) {
    public static StateRecord of(
            short type, Consumer<WireWriter> key, short version, @Nullable Consumer<WireWriter> value) {
        return new StateRecord(prefixed(type, key), value == null ? null : prefixed(version, value));
    }

    private static byte[] prefixed(short prefix, Consumer<WireWriter> fields) {
        return WireWriter.toBytes(out -> {
            out.writeShort(prefix);
            fields.accept(out);
        });
    }

    public short type() {
        return new WireReader(ByteBuffer.wrap(key)).readShort();
    }

    /** What follows the type. */
    public WireReader keyFields() {
        return new WireReader(ByteBuffer.wrap(key, Short.BYTES, key.length - Short.BYTES));
    }

    /** What follows the version, or null for a removal. Throws unless it is the version that the caller can read. */
    public @Nullable WireReader valueFields(short knownVersion, long offset) {
        if (value == null) {
            return null;
        }
        WireReader fields = new WireReader(ByteBuffer.wrap(value));
        short version = fields.readShort();
        if (version != knownVersion) {
            throw new UnknownStateException(
                    "a record of type " + type() + ", version " + version + ", at offset " + offset);
        }
        return fields;
    }

    public UnknownStateException unknownType(long offset) {
        return new UnknownStateException(
                (value == null ? "a removal" : "a record") + " of type " + type() + " at offset " + offset);
    }
}
