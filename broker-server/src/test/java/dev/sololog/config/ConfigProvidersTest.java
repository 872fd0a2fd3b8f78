package dev.sololog.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sololog.config.setting.BrokerSettings;
import dev.sololog.config.setting.ConfigException;
import dev.sololog.config.setting.SecuritySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigProvidersTest {
    private static final String PROVIDERS = """
            config.providers=file,dir,env
            config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider
            config.providers.dir.class=org.apache.kafka.common.config.provider.DirectoryConfigProvider
            config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeSecrets() throws IOException {
        Files.writeString(folder.resolve("secrets"), "\uFEFFpassword = a$1\\\\b\r\n");
        Files.writeString(folder.resolve("rack"), "east\n");
    }

    @Test
    void fillsInFromFilesFoldersAndVariables() throws IOException {
        BrokerConfig config = load("""
                ssl.key.password=${file:FOLDER/secrets:password}
                broker.rack=${dir:FOLDER:rack}-${env:ZONE}-${vault:x}
                """);
        assertThat(config.get(SecuritySettings.SSL_KEY_PASSWORD)).isEqualTo("a$1\\b");
        assertThat(config.get(BrokerSettings.BROKER_RACK)).isEqualTo("east-7-${vault:x}");
        assertThat(config.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${file:FOLDER/secrets:other} | ''                                              | has no key other
            ${dir:FOLDER:other}          | ''                                              | does not exist
            ${env:OTHER}                 | ''                                              | OTHER is not set
            ${env:ZONE}                  | config.providers.env.param.allowlist.pattern=A.* | does not match
            ${env:ZONE}                  | config.providers.env.param.allowlist.pattern=A(  | Unclosed group
            ${dir:FOLDER/a:../rack}      | config.providers.dir.param.allowed.paths=FOLDER/a | is outside
            ${env:ZONE}                  | config.providers.env.class=com.example.Vault     | loads no plug-ins
            """)
    void whatCannotBeFilledInStopsStartUp(String placeholder, String line, String message) {
        assertThatThrownBy(() -> load("ssl.key.password=" + placeholder + "\n" + line))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("server.properties:", message);
    }

    private BrokerConfig load(String lines) throws IOException {
        Path file = Files.writeString(
                folder.resolve("server.properties"), PROVIDERS + lines.replace("FOLDER", folder.toString()));
        return BrokerConfig.load(file, Map.of("ZONE", "7"), Map.of());
    }
}
