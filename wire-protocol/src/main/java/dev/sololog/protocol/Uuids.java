package dev.sololog.protocol;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.UUID;

/** Ids as Kafka spells them: 22 characters of URL-safe Base64. */
public final class Uuids {
    /** Stands for "no id". */
    public static final UUID ZERO = new UUID(0, 0);

    private static final int BYTES = 16;

    private Uuids() {}

    public static String toBase64(UUID id) {
        ByteBuffer bytes =
                ByteBuffer.allocate(BYTES).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }
}
