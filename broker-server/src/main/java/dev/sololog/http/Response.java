package dev.sololog.http;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** A whole reply. */
public record Response(int status, Map<String, String> headers, ByteBuffer body) {
    public static Response of(int status, String contentType, byte[] body) {
        return new Response(status, Map.of("Content-Type", contentType), ByteBuffer.wrap(body));
    }

    /** Takes public records, maps, lists and plain values. */
    public static Response json(int status, Object value) {
        return of(status, "application/json", Json.write(value));
    }

    public Response with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Response(status, more, body);
    }
}
