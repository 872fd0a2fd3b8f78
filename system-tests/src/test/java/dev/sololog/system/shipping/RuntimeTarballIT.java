package dev.sololog.system.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.system.Checkout;
import dev.sololog.system.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tarball with a Java of its own, which only the runtime profile builds. */
@Tag("system")
@EnabledIfSystemProperty(named = "runtime.jdk", matches = ".+")
class RuntimeTarballIT {
    @TempDir
    Path scratch;

    private UserInstall install;

    @BeforeEach
    void unpack() throws IOException {
        String machine = Command.of("uname", "-m").run().succeeded().stdout().strip();
        install = UserInstall.unpack(
                Checkout.home().resolve(UserInstall.TARBALL.replace(".tar.gz", "-linux-" + machine + ".tar.gz")),
                scratch);
        install.environment.put("JAVA_HOME", scratch.resolve("no-java").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-Xmx2g -XX:+UseG1GC", "-XX:+UseZGC"})
    void itNeedsNoOtherJava(String options) {
        install.environment.put("KAFKA_HEAP_OPTS", options);

        install.walkThrough();
    }

    @ParameterizedTest
    @CsvSource({"server, dev.sololog.broker.Broker", "topics, org.apache.kafka.clients.admin.KafkaAdminClient"})
    void itsFirstLaunchUsesTheCacheThoughTheFolderHasMoved(String command, String className) throws IOException {
        Path loaded = scratch.resolve("loaded");
        install.environment.put("KAFKA_OPTS", "-Xlog:class+load:file=" + loaded);

        install.script("sololog", command, "--help").run().succeeded();

        assertThat(Files.readString(loaded)).contains(className + " source: shared objects file");
    }
}
