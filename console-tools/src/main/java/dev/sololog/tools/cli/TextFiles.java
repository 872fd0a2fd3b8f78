package dev.sololog.tools.cli;

import dev.sololog.config.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads the small files that commands are given, however an editor saved them. */
public final class TextFiles {
    private static final int MAX_BYTES = 64 << 20;

    private TextFiles() {}

    /** Takes the same encodings as the broker does for its settings. */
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
        String text = TextFile.decode(bytes);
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
