package dev.sololog.storage.cleaner;

import java.nio.ByteBuffer;

/** SipHash-2-4 with 128-bit output, which the JDK lacks. It allocates nothing. Owned by one thread. */
final class SipHash {
    private final long key0;
    private final long key1;
    private long v0;
    private long v1;
    private long v2;
    private long v3;
    private long low;
    private long high;

    SipHash(long key0, long key1) {
        this.key0 = key0;
        this.key1 = key1;
    }

    /** Hashes the remaining bytes of a big-endian buffer, leaving its position alone. */
    void digest(ByteBuffer bytes) {
        v0 = key0 ^ 0x736f6d6570736575L;
        v1 = key1 ^ 0x646f72616e646f6dL ^ 0xee;
        v2 = key0 ^ 0x6c7967656e657261L;
        v3 = key1 ^ 0x7465646279746573L;
        int index = bytes.position();
        for (; index + Long.BYTES <= bytes.limit(); index += Long.BYTES) {
            absorb(Long.reverseBytes(bytes.getLong(index)));
        }
        long last = (long) bytes.remaining() << 56;
        for (int shift = 0; index < bytes.limit(); index++, shift += Byte.SIZE) {
            last |= (bytes.get(index) & 0xFFL) << shift;
        }
        absorb(last);
        v2 ^= 0xee;
        low = squeeze();
        v1 ^= 0xdd;
        high = squeeze();
    }

    long low() {
        return low;
    }

    long high() {
        return high;
    }

    private void absorb(long word) {
        v3 ^= word;
        mix(2);
        v0 ^= word;
    }

    private long squeeze() {
        mix(4);
        return v0 ^ v1 ^ v2 ^ v3;
    }

    private void mix(int rounds) {
        for (int round = 0; round < rounds; round++) {
            v0 += v1;
            v2 += v3;
            v1 = Long.rotateLeft(v1, 13) ^ v0;
            v3 = Long.rotateLeft(v3, 16) ^ v2;
            v0 = Long.rotateLeft(v0, 32) + v3;
            v2 += v1;
            v1 = Long.rotateLeft(v1, 17) ^ v2;
            v3 = Long.rotateLeft(v3, 21) ^ v0;
            v2 = Long.rotateLeft(v2, 32);
        }
    }
}
