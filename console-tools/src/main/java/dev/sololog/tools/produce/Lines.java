package dev.sololog.tools.produce;

import dev.sololog.tools.cli.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits bytes into lines as they arrive. Drops line ends (LF or CRLF) and a leading UTF-8 byte-order mark. */
final class Lines {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final InputStream in;
    private final long maxLineBytes;
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int end;
    private long number;
    private boolean ended;

    Lines(InputStream in, long maxLineBytes) {
        this.in = in;
        this.maxLineBytes = Math.min(maxLineBytes, 1 << 29);
    }

    /** The number of the line last returned, from 1. */
    long number() {
        return number;
    }

    /** Null at the end of the input. */
    byte @Nullable [] next() throws IOException {
        int length = 0;
        do {
            while (start + length < end && buffer[start + length] != '\n') {
                length++;
            }
            if (length > maxLineBytes) {
                throw new ToolException("Line " + (number + 1) + " is longer than " + maxLineBytes + " bytes; it and"
                        + " those after it were not sent. Raise the limit with --command-property max.request.size=N"
                        + " and the topic's max.message.bytes.");
            }
        } while (start + length == end && fill());
        boolean terminated = start + length < end;
        int from = number == 0 && startsWithMark(length) ? start + BYTE_ORDER_MARK.length : start;
        int to = start + length;
        start = terminated ? to + 1 : to;
        if (!terminated && from == to) {
            return null;
        }
        number++;
        return Arrays.copyOfRange(buffer, from, terminated && to > from && buffer[to - 1] == '\r' ? to - 1 : to);
    }

    private boolean startsWithMark(int length) {
        int size = BYTE_ORDER_MARK.length;
        return length >= size && Arrays.equals(buffer, start, start + size, BYTE_ORDER_MARK, 0, size);
    }

    /** Reads whatever has arrived, without waiting for more. False at the end of the input. */
    private boolean fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
        } else if (end == buffer.length) {
            buffer = Arrays.copyOf(buffer, buffer.length * 2);
        }
        int count = ended ? -1 : in.read(buffer, end, buffer.length - end);
        ended = count < 0;
        end += Math.max(count, 0);
        return !ended;
    }
}
