package dev.sololog.schema.protobuf;

import com.squareup.wire.schema.internal.parser.ReservedElement;
import dev.sololog.schema.SchemaException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import kotlin.ranges.IntRange;

/** The names and numbers that a message or an enum has reserved. protoc keeps members off them, and protobuf-java does not. */
final class Reservations {
    private final String owner;
    private final Set<String> names = new HashSet<>();
    /** By a range's first number, the highest number that it or an earlier range reaches. */
    private final NavigableMap<Integer, Integer> reaches = new TreeMap<>();

    Reservations(String owner, List<ReservedElement> declared) {
        this.owner = owner;
        declared.stream().flatMap(each -> each.getValues().stream()).forEach(value -> {
            if (value instanceof String name) {
                names.add(name);
            } else {
                IntRange range = TextToDescriptor.rangeOf(value);
                reaches.merge(range.getFirst(), range.getLast(), Math::max);
            }
        });
        int reach = Integer.MIN_VALUE;
        for (Map.Entry<Integer, Integer> range : reaches.entrySet()) {
            reach = Math.max(reach, range.getValue());
            range.setValue(reach);
        }
    }

    void requireFree(String name, int number) {
        Map.Entry<Integer, Integer> range = reaches.floorEntry(number);
        if (names.contains(name) || (range != null && number <= range.getValue())) {
            throw new SchemaException("In '" + owner + "', " + SchemaException.shorten(name) + " = " + number
                    + " uses a reserved name or number. Choose another.");
        }
    }
}
