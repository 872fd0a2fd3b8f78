package dev.sololog.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads the small files that commands are given, however an editor saved them. */
public final class TextFiles {
    private static final int MAX_BYTES = 64 << 20;

    private TextFiles() {}

    /** UTF-8, or UTF-16 with a byte-order mark. */
    public static String read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new ToolException(file + " is a folder, not a file.");
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length > MAX_BYTES) {
            throw new ToolException(file + " is larger than the limit of " + (MAX_BYTES >> 20) + " MiB.");
        }
        boolean utf16 = bytes.length >= 2 && (bytes[0] == -1 || bytes[0] == -2) && bytes[0] + bytes[1] == -3;
        String text = new String(bytes, utf16 ? StandardCharsets.UTF_16 : UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public static Map<String, String> properties(Path file) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(read(file)));
        } catch (IllegalArgumentException e) {
            throw new ToolException(file + " is not a properties file: " + e.getMessage(), e);
        }
        Map<String, String> values = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
        return values;
    }
}
