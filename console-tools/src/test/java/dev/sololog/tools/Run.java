package dev.sololog.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.tools.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One run of a command in this process, with what it printed. */
record Run(int status, byte[] stdout, String err) {
    static Run of(String... args) {
        return of(InputStream.nullInputStream(), Set.of(), args);
    }

    static Run of(InputStream in, Set<Terminal.Channel> interactive, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(new Terminal(in, out, err, interactive), args);
        return new Run(status, out.toByteArray(), err.toString(UTF_8));
    }

    /** Splits a command line at its spaces; {@code more} holds the arguments that may contain some. */
    static String[] words(String line, Object... more) {
        return Stream.concat(Stream.of(line.split(" ")), Stream.of(more).map(String::valueOf))
                .toArray(String[]::new);
    }

    String out() {
        return new String(stdout, UTF_8);
    }

    /** Standard output, after checking that the command succeeded. */
    String ok() {
        assertThat(status).as(err).isZero();
        return out();
    }

    List<String> lines() {
        return ok().lines().toList();
    }

    /** A table's lines, with the padding squeezed to one space. */
    List<String> rows() {
        return ok().lines()
                .filter(line -> !line.isEmpty())
                .map(line -> line.replaceAll("\\s+", " "))
                .toList();
    }

    Run fails(String... messageParts) {
        assertThat(status).as(out() + err).isEqualTo(1);
        assertThat(err).contains("Error: ").contains(messageParts).doesNotContain("\tat ", "Exception");
        return this;
    }
}
