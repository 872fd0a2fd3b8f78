package dev.sololog.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Reads a properties file in whatever encoding an editor saved it, and remembers the line of each key. */
final class PropertiesFile {

    private PropertiesFile() {}

    static List<Assignment> read(Path file, List<String> errors) {
        String text = TextFile.read(file, "settings file");
        String[] lines = text.replace("\r\n", "\n").replace('\r', '\n').split("\n", -1);
        List<Assignment> assignments = new ArrayList<>();
        int next = 0;
        while (next < lines.length) {
            String origin = file + ":" + (next + 1);
            StringBuilder line = new StringBuilder(Assignment.trim(lines[next++]));
            if (line.isEmpty() || line.charAt(0) == '#' || line.charAt(0) == '!') {
                continue;
            }
            while (isContinued(line) && next < lines.length) {
                line.setLength(line.length() - 1);
                line.append(Assignment.trim(lines[next++]));
            }
            parse(line.toString(), origin, assignments, errors);
        }
        return assignments;
    }

    private static boolean isContinued(CharSequence line) {
        int backslashes = 0;
        while (backslashes < line.length() && line.charAt(line.length() - 1 - backslashes) == '\\') {
            backslashes++;
        }
        return backslashes % 2 == 1;
    }

    private static void parse(String line, String origin, List<Assignment> assignments, List<String> errors) {
        Properties parsed = new Properties();
        try {
            parsed.load(new StringReader(line));
        } catch (IOException | IllegalArgumentException e) {
            errors.add(origin + ": \\u must be followed by four hex digits; in a path, write / or \\\\");
        }
        for (String key : parsed.stringPropertyNames()) {
            assignments.add(new Assignment(key, parsed.getProperty(key, ""), origin));
        }
    }
}
