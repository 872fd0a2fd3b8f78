package dev.sololog.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoggingTest {
    private static final Path SHIPPED = Path.of("../config/logback.xml");

    private final LoggerContext context = new LoggerContext();
    private final Logger log = context.getLogger("dev.sololog.test");

    @TempDir
    Path folder;

    @BeforeEach
    void completeContext() {
        context.setMDCAdapter(new LogbackMDCAdapter());
    }

    @AfterEach
    void closeFiles() {
        context.stop();
    }

    @Test
    void textFromAClientCannotPoseAsALine() {
        String forged = "é\r\n2026-01-01T00:00:00.000Z ERROR \u001b[2J\u2028";
        LoggingEvent event =
                new LoggingEvent("", log, Level.WARN, "group {}", new IOException(forged), new Object[] {forged});
        event.setInstant(Instant.parse("2026-02-03T04:05:00.007Z"));

        String[] lines = new String(new LogLine().encode(event), UTF_8).split("\\R");

        assertThat(lines[0])
                .isEqualTo(
                        "2026-02-03T04:05:00.007Z WARN  group é\\u000d\\n2026-01-01T00:00:00.000Z ERROR \\u001b[2J\\u2028");
        assertThat(lines)
                .hasSizeGreaterThan(3)
                .filteredOn(line -> !line.startsWith("    "))
                .hasSize(1);
    }

    @Test
    void filesStayWithinTheirCapInAnyFolder() throws IOException {
        Path logs = Files.createDirectory(folder.resolve("100% (logs)"));
        Logging logging = new Logging(context, SHIPPED);
        logging.leaveConsole();
        logging.attach(LogFiles.appender(context, logs.resolve("server.log"), 1000), "file");

        for (int i = 0; i < 1000; i++) {
            log.info("line {}", i);
        }

        assertThat(logs.toFile().listFiles()).hasSize(10).allMatch(file -> file.length() < 1100);
        assertThat(logs.resolve("server.log")).content().endsWith("line 999\n");
    }

    @Test
    void theShippedFileIsNotParsedUntilItsExamplesAreUncommented() throws IOException {
        assertThat(Logging.saysAnything(SHIPPED)).isFalse();

        new Logging(context, xml(Files.readString(SHIPPED).replaceAll("<!-- (<.*>) -->", "$1")));

        assertThat(log.isDebugEnabled()).isTrue();
        assertThat(context.getLogger("io.netty").isInfoEnabled()).isFalse();
    }

    @Test
    void theUsersAppendersReplaceOurs() throws IOException {
        Path theirs = folder.resolve("theirs.log");
        Logging logging = new Logging(context, xml("""
                <configuration>
                  <appender name="F" class="ch.qos.logback.core.FileAppender">
                    <file>%s</file><encoder><pattern>%%msg;</pattern></encoder>
                  </appender>
                  <root><appender-ref ref="F"/></root>
                </configuration>""".formatted(theirs)));
        logging.alsoToFile(folder.resolve("server.log"));

        log.info("hello");

        assertThat(theirs).hasContent("hello;");
        assertThat(folder.resolve("server.log")).doesNotExist();
    }

    @Test
    void aBrokenFileIsNamed() throws IOException {
        Path broken = xml("<configuration><root></configuration>");
        assertThatThrownBy(() -> new Logging(context, broken))
                .isInstanceOf(CommandException.class)
                .hasMessageContainingAll(broken.toString(), "lineNumber: 1");
    }

    private Path xml(String text) throws IOException {
        return Files.writeString(folder.resolve("logback.xml"), text);
    }
}
