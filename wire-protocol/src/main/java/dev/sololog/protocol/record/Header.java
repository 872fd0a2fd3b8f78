package dev.sololog.protocol.record;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A record's header. Two are equal when their bytes are. */
@SuppressWarnings("ArrayRecordComponent") // equals and hashCode look inside the array
public record Header(String key, byte @Nullable [] value) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Header header && key.equals(header.key) && Arrays.equals(value, header.value);
    }

    @Override
    public int hashCode() {
        return 31 * key.hashCode() + Arrays.hashCode(value);
    }
}
