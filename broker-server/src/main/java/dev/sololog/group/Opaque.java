package dev.sololog.group;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes that members pass to each other through the broker. Nobody changes them. */
final class Opaque {
    static final Opaque EMPTY = new Opaque(new byte[0]);

    private final byte[] bytes;

    Opaque(byte[] bytes) {
        this.bytes = bytes;
    }

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return bytes.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Opaque opaque && Arrays.equals(bytes, opaque.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
