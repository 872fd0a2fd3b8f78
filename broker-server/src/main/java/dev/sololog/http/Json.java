package dev.sololog.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** The one place that knows the JSON library, which loads with this class. */
final class Json {
    private static final JSON MAPPER = JSON.builder()
            .enable(JSON.Feature.WRITE_NULL_PROPERTIES, JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
            .enable(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS) // A double would drop digits.
            .build();

    private Json() {}

    static byte[] write(Object value) {
        try {
            return (MAPPER.asString(value) + "\n").getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Map<String, Object> readObject(byte[] bytes) {
        try {
            return requireNonNullElse(MAPPER.mapFrom(bytes), Map.of());
        } catch (IOException e) {
            throw new HttpError(400, "The body must be one JSON object.");
        }
    }
}
