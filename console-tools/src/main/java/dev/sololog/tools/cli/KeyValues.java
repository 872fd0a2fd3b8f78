package dev.sololog.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settings given as {@code key=value}, on the command line and in a file. Messages never repeat a value. */
public final class KeyValues {
    private final Map<String, String> values;
    private final Set<String> read = new HashSet<>();

    private KeyValues(Map<String, String> values) {
        this.values = values;
    }

    /** The pairs override the file. */
    public static KeyValues of(@Nullable Path file, List<String> pairs) throws IOException {
        Map<String, String> values = file == null ? new TreeMap<>() : TextFiles.properties(file);
        values.putAll(parse(pairs));
        return new KeyValues(values);
    }

    /** Values keep their spaces, since one may be a separator. */
    public static Map<String, String> parse(List<String> pairs) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new ToolException("Expected key=value, but got '" + pair + "'.");
            }
            values.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
        }
        return values;
    }

    /** Parses {@code a=1,b=[x,y],c=x,y}: a comma starts a new pair only outside brackets and before a {@code key=}. */
    public static Map<String, String> parseLists(List<String> lists) {
        List<String> pairs = new ArrayList<>();
        for (String list : lists) {
            int first = pairs.size();
            for (String piece : list.split(",", -1)) {
                int last = pairs.size() - 1;
                if (last >= first && (isOpen(pairs.get(last)) || (!piece.contains("=") && !piece.isBlank()))) {
                    pairs.set(last, pairs.get(last) + "," + piece);
                } else if (!piece.isBlank()) {
                    pairs.add(piece);
                }
            }
        }
        Map<String, String> values = parse(pairs);
        values.replaceAll(KeyValues::withoutBrackets);
        return values;
    }

    private static boolean isOpen(String pair) {
        String value = pair.substring(pair.indexOf('=') + 1).strip();
        return value.startsWith("[") && !value.endsWith("]");
    }

    private static String withoutBrackets(String key, String value) {
        String bare = value.strip();
        if (bare.startsWith("[") && !bare.endsWith("]")) {
            throw new ToolException("The value of " + key + " lacks its closing bracket.");
        }
        return bare.startsWith("[") ? bare.substring(1, bare.length() - 1) : bare;
    }

    public @Nullable String text(String key) {
        read.add(key);
        return values.get(key);
    }

    public byte[] bytes(String key, String otherwise) {
        return requireNonNullElse(text(key), otherwise).getBytes(UTF_8);
    }

    public boolean flag(String key, boolean otherwise) {
        String value = requireNonNullElse(text(key), String.valueOf(otherwise)).strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new ToolException(key + " must be true or false.");
        }
        return Boolean.parseBoolean(value);
    }

    /** The settings whose keys start with {@code prefix}, without it. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new HashMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                read.add(key);
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** Names the settings that nothing asked for, which are most likely misspelt. */
    public void warnOfUnread(Terminal terminal) {
        for (String key : values.keySet()) {
            if (!read.contains(key)) {
                terminal.warn("The property '" + key + "' has no effect here; --help lists those that do.");
            }
        }
    }
}
