package dev.sololog.protocol;

import org.jspecify.annotations.Nullable;

/** What precedes every request. */
public record RequestHeader(
        short apiKey,
        short apiVersion,
        int correlationId,
        @Nullable String clientId) {
    /** Reads the fixed part. In a flexible version tagged fields follow, which the caller skips. */
    public static RequestHeader read(WireReader in) {
        return new RequestHeader(in.readShort(), in.readShort(), in.readInt(), in.readNullableString(false));
    }
}
