package dev.sololog.metadata;

import dev.sololog.protocol.WireWriter;
import java.util.function.Consumer;

/** What all records of the metadata log share: a key begins with its type, and a value with its version. */
final class RecordFormat {
    static final short TOPIC = 1;
    static final short DEFAULT_BROKER_SETTINGS = 2;
    static final short BROKER_SETTINGS = 3;
    static final short PRODUCER_IDS = 4;
    static final short SCRAM_CREDENTIAL = 5;
    static final short SCRAM_DECOY_SECRET = 6;
    static final short ACL = 7;

    static final short VERSION = 0;

    private RecordFormat() {}

    static byte[] key(short type) {
        return WireWriter.toBytes(out -> out.writeShort(type));
    }

    static byte[] key(short type, Consumer<WireWriter> fields) {
        return WireWriter.toBytes(out -> {
            out.writeShort(type);
            fields.accept(out);
        });
    }

    static byte[] value(Consumer<WireWriter> fields) {
        return key(VERSION, fields);
    }
}
