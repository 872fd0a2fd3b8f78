package dev.sololog.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A command's three streams, in UTF-8 whatever the locale. Results go to standard output, which is buffered and belongs
 * to the command's thread. All else goes to standard error, from any thread, under this object's lock.
 */
public final class Terminal {
    private static final long PROGRESS_DELAY_NANOS = 1_000_000_000;
    private static final long PROGRESS_INTERVAL_NANOS = 200_000_000;

    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;
    private final Set<Channel> interactive;
    private volatile Runnable stopAction = () -> {};
    private volatile boolean failed;
    private long nextProgressNanos = System.nanoTime() + PROGRESS_DELAY_NANOS;
    private boolean progressShown;

    /** The standard streams, in the order of their file descriptors. */
    public enum Channel {
        IN,
        OUT,
        ERR
    }

    /** Thrown by a write to standard output after its reader has gone. */
    public static final class ClosedPipe extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** {@code interactive} names the streams that have a person at the other end. */
    public Terminal(InputStream in, OutputStream out, OutputStream err, Set<Channel> interactive) {
        this.in = in;
        this.out = new PrintStream(new BufferedOutputStream(new LoudOutput(out), 1 << 16), false, UTF_8);
        this.err = new PrintStream(err, true, UTF_8);
        this.interactive = interactive;
    }

    public static Terminal ofProcess() {
        Set<Channel> interactive = EnumSet.noneOf(Channel.class);
        int descriptor = 0;
        for (Channel channel : Channel.values()) {
            if (isTerminal(descriptor++)) {
                interactive.add(channel);
            }
        }
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                interactive);
    }

    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException noProcFileSystem) {
            return Objects.nonNull(System.console());
        }
    }

    /** Escapes control characters, so that a name chosen by some client cannot forge a line or drive the terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c)) {
                safe.append(String.format("\\x%02x", (int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    public InputStream in() {
        return in;
    }

    public PrintStream out() {
        return out;
    }

    public PrintStream err() {
        return err;
    }

    public boolean isInteractive(Channel channel) {
        return interactive.contains(channel);
    }

    public void println(String line) {
        out.print(line);
        out.print('\n');
    }

    /** For a line that must not wait in the buffer for the end of a long run. */
    public void printlnNow(String line) {
        clearProgress();
        println(line);
        out.flush();
    }

    /** Shows a prompt if a person is typing. */
    public void prompt(String text) {
        if (isInteractive(Channel.IN) && isInteractive(Channel.OUT)) {
            out.print(text);
            out.flush();
        }
    }

    public synchronized void note(String message) {
        clearProgress();
        err.print(message.lines().map(Terminal::printable).collect(joining("\n", "", "\n")));
    }

    public void warn(String message) {
        note("Warning: " + message);
    }

    /** Reports a failure. The command may go on, but it will exit 1. */
    public void error(String message) {
        failed = true;
        note("Error: " + message);
    }

    public boolean failed() {
        return failed;
    }

    /** Cheap enough to call for every record. Shows only to a person, and only once the work has taken a second. */
    public void progress(Supplier<String> line) {
        if (isInteractive(Channel.ERR) && System.nanoTime() - nextProgressNanos > 0) {
            nextProgressNanos = System.nanoTime() + PROGRESS_INTERVAL_NANOS;
            showProgress(line.get());
        }
    }

    private synchronized void showProgress(String line) {
        err.print("\r\033[K" + printable(line));
        progressShown = true;
    }

    private synchronized void clearProgress() {
        if (progressShown) {
            err.print("\r\033[K");
            progressShown = false;
        }
    }

    /** Sets what Ctrl-C does before the process ends. It runs on another thread, and the process waits for it. */
    public void onStop(Runnable action) {
        stopAction = action;
    }

    public void stop() {
        stopAction.run();
    }

    /** Called once the command has returned. */
    public void finish() {
        stopAction = () -> {};
        clearProgress();
        out.flush();
    }
}
