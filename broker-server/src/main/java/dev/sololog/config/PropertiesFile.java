package dev.sololog.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Reads a properties file in whatever encoding an editor saved it, and remembers the line of each key. */
final class PropertiesFile {
    private static final int MAX_BYTES = 1 << 20;

    private PropertiesFile() {}

    static List<Assignment> read(Path file, List<String> errors) {
        String text = decode(bytesOf(file));
        if (text.indexOf('\0') >= 0) {
            throw new ConfigException(file + " is not a text file; save it as UTF-8");
        }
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

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ConfigException(file + " is too large for a settings file: the limit is 1 MiB");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new ConfigException("The settings file " + file.toAbsolutePath() + " does not exist");
        } catch (IOException e) {
            String reason = e instanceof AccessDeniedException ? "Permission denied" : e.getMessage();
            throw new ConfigException("Cannot read the settings file " + file + ": " + reason);
        }
    }

    /** A byte-order mark that is left in the text goes with the white space round the first line. */
    private static String decode(byte[] bytes) {
        if (bytes.length >= 2) {
            int start = (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
            if (start == 0xfeff || start == 0xfffe) {
                return new String(bytes, UTF_16);
            }
            if (bytes[0] == 0 || bytes[1] == 0) {
                return new String(bytes, bytes[0] == 0 ? UTF_16BE : UTF_16LE);
            }
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, Charset.forName("windows-1252")); // Latin-1, as editors write it.
        }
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
