package dev.sololog.metadata;

import dev.sololog.protocol.WireWriter;
import dev.sololog.state.StateRecord;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The types of the records in the metadata log. */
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

    /** A null value makes a removal. */
    static StateRecord record(short type, Consumer<WireWriter> key, @Nullable Consumer<WireWriter> value) {
        return StateRecord.of(type, key, VERSION, value);
    }

    /** For a type that has only one record, and so no more in its key. */
    static StateRecord singleton(short type, Consumer<WireWriter> value) {
        return record(type, key -> {}, value);
    }
}
