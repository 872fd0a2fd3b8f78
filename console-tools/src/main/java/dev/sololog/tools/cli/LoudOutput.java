package dev.sololog.tools.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Makes a failed write to standard output end the command; a {@code PrintStream} alone would swallow it. */
final class LoudOutput extends OutputStream {
    private final OutputStream target;

    LoudOutput(OutputStream target) {
        this.target = target;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            target.write(bytes, offset, length);
        } catch (IOException e) {
            if (isClosedPipe(e)) {
                throw new Terminal.ClosedPipe();
            }
            throw new ToolException("Cannot write the output: " + e.getMessage(), e);
        }
    }

    /** Java gives only the system's wording, which follows the locale. So provoke the same error and compare. */
    private static boolean isClosedPipe(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException brokenPipe) {
            return Objects.equals(brokenPipe.getMessage(), failure.getMessage());
        }
    }
}
