package dev.sololog.storage.cleaner;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.random.RandomGenerator;

/**
 * The last offset of each key, in a flat table of bounded size. Keys are known by a 128-bit hash under a secret of
 * this table's own, so nobody can make one key delete another. Owned by one thread.
 */
final class KeyOffsets {
    private static final int LONGS_PER_SLOT = 3;
    private static final long MAX_LISTED_OFFSETS = 1 << 25;
    private static final double MAX_LOAD = 0.85;

    private final SipHash hash;
    /** Each slot is the hash and the offset plus one, so that zero means free. */
    private final long[] table;

    private final int slots;
    private final BitSet listed = new BitSet();
    private int room;
    private long listedFrom;
    private long listedTo;

    KeyOffsets(long maxBytes, long maxKeys, RandomGenerator random) {
        long affordable = Math.min(maxBytes / Long.BYTES, Integer.MAX_VALUE - 8) / LONGS_PER_SLOT;
        slots = (int) Math.max(2, Math.min(affordable, 2 * Math.min(maxKeys, affordable)));
        room = (int) (slots * MAX_LOAD);
        table = new long[slots * LONGS_PER_SLOT];
        hash = new SipHash(random.nextLong(), random.nextLong());
    }

    /** Returns false if the key is new and the table is full. */
    boolean put(ByteBuffer key, long offset) {
        int at = find(key);
        if (table[at + 2] == 0) {
            if (room == 0) {
                return false;
            }
            room--;
            table[at] = hash.low();
            table[at + 1] = hash.high();
        }
        table[at + 2] = offset + 1;
        return true;
    }

    /**
     * Lists the last offsets within a range whose records were all put, so that {@link #isLast} can answer for those
     * without a hash or a miss in the processor's cache.
     */
    void listRange(long fromOffset, long toOffset) {
        listedFrom = fromOffset;
        listedTo = Math.min(toOffset, fromOffset + MAX_LISTED_OFFSETS);
        for (int at = 2; at < table.length; at += LONGS_PER_SLOT) {
            if (isListed(table[at] - 1)) {
                listed.set((int) (table[at] - 1 - listedFrom));
            }
        }
    }

    /** Whether no later record of that key was put. */
    boolean isLast(ByteBuffer key, long offset) {
        return isListed(offset) ? listed.get((int) (offset - listedFrom)) : get(key) <= offset;
    }

    private boolean isListed(long offset) {
        return offset >= listedFrom && offset < listedTo;
    }

    /** The key's last offset, or -1. */
    long get(ByteBuffer key) {
        return table[find(key) + 2] - 1;
    }

    private int find(ByteBuffer key) {
        hash.digest(key);
        int at = (int) (((hash.low() >>> Integer.SIZE) * slots) >>> Integer.SIZE) * LONGS_PER_SLOT;
        while (table[at + 2] != 0 && (table[at] != hash.low() || table[at + 1] != hash.high())) {
            at = at + LONGS_PER_SLOT == table.length ? 0 : at + LONGS_PER_SLOT;
        }
        return at;
    }
}
