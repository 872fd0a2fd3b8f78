package dev.sololog.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no broker: help, mistakes, and a broker that is not there. */
class CommandLineTest {
    static List<String> commands() {
        return Commands.NAMES;
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpSucceedsAndShowsAnExample(String command) {
        Run help = Run.of(command, "--help");
        assertThat(help.ok())
                .startsWith("Usage: sololog " + command)
                .containsPattern("(?s)Example:\n.*sololog " + command);
        assertThat(help.err()).isEmpty();
        assertThat(Run.of("--help").ok()).contains("\n  " + command + " ", "\n  server ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tropics                                                    | no command 'tropics'
            topics                                                     | Give one of --create
            topics --list --zookeeper localhost:2181                   | Use --bootstrap-server
            configs --zookeeper=localhost:2181 --describe              | Use --bootstrap-server
            topics --list --topix a                                    | Did you mean
            topics --delete                                            | Name the topic
            topics --alter --topic a --config a=b                      | sololog configs --alter
            topics --create --topic a --partitions many                | 'many' is not an int
            topics --list --command-config /no/such/file               | /no/such/file: no such file
            topics --list --bootstrap-server nonsense                  | 'nonsense' has no port
            produce                                                    | --topic
            produce --topic a --property parse.key=maybe               | parse.key must be true or false
            produce --topic a --compression-codec rar                  | compression.type
            consume                                                    | either --topic or --include
            consume --topic a --offset 1                               | --offset needs --partition
            consume --topic a --partition 0 --group g                  | cannot go with --group
            consume --topic a --from-beginning --consumer-property auto.offset.reset=latest | contradicts
            consume --topic a --formatter no.Such                      | no MessageFormatter 'no.Such'
            configs --alter --topic a                                  | --alter needs --add-config
            configs --describe --entity-type tables                    | --entity-type is one of
            configs --alter --topic a --add-config a=[b                | closing bracket
            consumer-groups --describe                                 | either --group or --all-groups
            consumer-groups --reset-offsets --group g --topic a        | needs one of --to-earliest
            consumer-groups --reset-offsets --group g --topic a --to-datetime noon | Write --to-datetime as
            consumer-groups --describe --group g --execute             | go with --reset-offsets
            get-offsets --time yesterday                               | --time takes
            producer-perf-test --topic a --num-records 1               | Give one of --record-size
            """)
    void aMistakeIsOnePlainMessage(String line, String message) {
        Run run = Run.of(Run.words(line)).fails(message);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1);
    }

    @Test
    void debugAddsTheStackTrace() {
        assertThat(Run.of("topics", "--debug").err()).contains("\tat dev.sololog.tools");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "topics --list --command-property default.api.timeout.ms=200",
                "consumer-groups --list --timeout 200",
                "produce --topic a --max-block-ms 200",
                "consume --topic a --command-property default.api.timeout.ms=200"
            })
    void aSilentBrokerIsReportedByAddress(String line) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getByName("127.0.0.1"))) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            Run.of(Run.words(line, "--bootstrap-server", address)).fails("No answer from the broker at " + address);
        }
    }

    @Test
    void completionCoversCommandsFlagsAndAliases() {
        assertThat(Run.of("completion").ok())
                .contains("server", "consumer-groups", "--until-end", "kafka-console-consumer.sh", "kafka-topics.sh");
    }

    @Test
    void everyCommandHasItsAlias() throws IOException {
        StringBuilder scripts = new StringBuilder();
        try (var aliases = Files.newDirectoryStream(Path.of("../bin"), "kafka-*.sh")) {
            for (Path alias : aliases) {
                assertThat(alias).isExecutable();
                scripts.append(Files.readString(alias));
            }
        }
        assertThat(Commands.aliased())
                .allSatisfy(name -> assertThat(scripts).contains("/sololog\" " + name + " \"$@\"\n"));
    }
}
