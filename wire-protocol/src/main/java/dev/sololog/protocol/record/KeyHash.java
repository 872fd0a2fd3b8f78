package dev.sololog.protocol.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Chooses the partition for a key as Kafka's Java client does: by MurmurHash2, with its seed. */
public final class KeyHash {
    private static final int SEED = 0x9747b28c;
    private static final int MIX = 0x5bd1e995;

    private KeyHash() {}

    public static int partitionOf(byte[] key, int partitions) {
        ByteBuffer words = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
        int hash = SEED ^ key.length;
        while (words.remaining() >= Integer.BYTES) {
            int word = words.getInt() * MIX;
            hash = (hash * MIX) ^ ((word ^ (word >>> 24)) * MIX);
        }
        if (words.hasRemaining()) {
            for (int shift = 0; words.hasRemaining(); shift += Byte.SIZE) {
                hash ^= Byte.toUnsignedInt(words.get()) << shift;
            }
            hash *= MIX;
        }
        hash = (hash ^ (hash >>> 13)) * MIX;
        return ((hash ^ (hash >>> 15)) & Integer.MAX_VALUE) % partitions;
    }
}
