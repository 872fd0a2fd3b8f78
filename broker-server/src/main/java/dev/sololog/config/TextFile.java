package dev.sololog.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small file that a user made, in whatever encoding an editor saved it. Failure is a {@link ConfigException}. */
public final class TextFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private TextFile() {}

    public static String read(Path file, String kind) {
        String text = decode(bytesOf(file, kind));
        if (text.indexOf('\0') >= 0) {
            throw new ConfigException(file + " is not a text file; save it as UTF-8");
        }
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    /** The kind of file is named in errors. */
    public static byte[] bytesOf(Path file, String kind) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ConfigException(file + " is too large for a " + kind + ": the limit is 1 MiB");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new ConfigException("The " + kind + " " + file.toAbsolutePath() + " does not exist");
        } catch (IOException e) {
            String reason = e instanceof AccessDeniedException ? "Permission denied" : e.getMessage();
            throw new ConfigException("Cannot read the " + kind + " " + file + ": " + reason);
        }
    }

    public static String decode(byte[] bytes) {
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
}
