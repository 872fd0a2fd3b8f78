package dev.sololog.schedule;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 32-bit MurmurHash2, with the seed that Kafka's Java client partitions by. */
final class Murmur2 {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;

    private Murmur2() {}

    static int hash(byte[] bytes) {
        ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int hash = SEED ^ bytes.length;
        while (words.remaining() >= Integer.BYTES) {
            int word = words.getInt() * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
        }
        if (words.hasRemaining()) {
            for (int shift = 0; words.hasRemaining(); shift += Byte.SIZE) {
                hash ^= (words.get() & 0xFF) << shift;
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return hash ^ (hash >>> 15);
    }
}
