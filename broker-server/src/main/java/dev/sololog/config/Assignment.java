package dev.sololog.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A key and a value as a user wrote them.
 *
 * @param origin where to find it, such as a file and a line; empty when the user needs no pointer
 */
record Assignment(String key, String value, String origin) {
    private static final int MAX_QUOTED_CHARS = 200;

    Assignment {
        key = trim(key);
        value = trim(value);
    }

    /** Sorted by key, so that errors come in a fixed order. */
    static List<Assignment> allOf(Map<String, String> values, String origin, List<String> errors) {
        List<Assignment> assignments = new ArrayList<>();
        for (Map.Entry<String, String> entry : new TreeMap<>(values).entrySet()) {
            if (entry.getValue() == null) { // The protocol allows it.
                errors.add("Null value not supported for configuration " + shorten(entry.getKey()));
                break;
            }
            assignments.add(new Assignment(entry.getKey(), entry.getValue(), origin));
        }
        return assignments;
    }

    /** Puts the origin before a message about this assignment. */
    String locate(String message) {
        return origin.isEmpty() ? message : origin + ": " + message;
    }

    String invalid(String reason) {
        String hint = "";
        if (value.contains(" #")) {
            hint = ". A comment needs a line of its own";
        } else if (value.startsWith("\"") || value.startsWith("'")) {
            hint = ". Leave out the quotes";
        }
        return locate("Invalid value '" + shorten(value) + "' for configuration " + key + ": " + reason + hint);
    }

    /** Keeps a message that quotes a user's text within what a reply can carry. */
    static String shorten(String text) {
        return text.length() <= MAX_QUOTED_CHARS ? text : text.substring(0, MAX_QUOTED_CHARS) + "...";
    }

    /** Drops white space from both ends, with the invisible kinds that pasted text brings along. */
    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isInvisible(text.charAt(start))) {
            start++;
        }
        while (end > start && isInvisible(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isInvisible(char c) {
        return c <= ' ' || Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
    }
}
