package dev.sololog.transaction;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;

/** A producer id at one epoch. A later epoch shuts out the earlier ones. */
public record Producer(long id, short epoch) {
    public static final Producer NONE = new Producer(-1, (short) -1);

    static Producer first(long id) {
        return new Producer(id, (short) 0);
    }

    static Producer read(WireReader in) {
        return new Producer(in.readLong(), in.readShort());
    }

    void write(WireWriter out) {
        out.writeLong(id);
        out.writeShort(epoch);
    }

    Producer bumped() {
        return new Producer(id, (short) (epoch + 1));
    }

    /** The highest epoch is never handed out, so that a marker can always shut out the one before. */
    boolean isLastEpoch() {
        return epoch >= Short.MAX_VALUE - 1;
    }
}
