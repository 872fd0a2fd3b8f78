package dev.sololog.security;

import static dev.sololog.testkit.SettingLines.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sololog.broker.StartupException;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WireClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyStoreTest extends WithTls {
    private String[] store(String type) throws Exception {
        return new String[] {
            "ssl.keystore.type=" + type,
            "ssl.keystore.location=" + SERVER.keyStore(folder.resolve("store"), type, "store-secret", "key-secret"),
            "ssl.keystore.password=store-secret",
            "ssl.key.password=key-secret"
        };
    }

    private String servedSubject() throws Exception {
        try (SSLSocket socket = connect()) {
            return socket.getSession().getPeerPrincipal().getName();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"JKS", "PKCS12", "JCEKS", "PKCS12 as JKS", "inline", "encrypted", "RSA from Windows", "prefixed"
            })
    void readsEachKindOfKeyStore(String kind) throws Exception {
        start(
                switch (kind) {
                    case "PKCS12 as JKS" -> with(store("PKCS12"), "ssl.keystore.type=JKS");
                    case "inline" -> inline(SERVER);
                    case "encrypted" ->
                        with(
                                pemFile(SERVER.certificatePem() + SERVER.keyPem("key-secret")),
                                "ssl.key.password=key-secret");
                    case "RSA from Windows" -> {
                        Certified rsa = Certified.make("CN=broker", "RSA", AUTHORITY, Duration.ofDays(1));
                        yield pemFile(("\uFEFF" + rsa.keyPem() + rsa.certificatePem()).replace("\n", "\r\n"));
                    }
                    case "prefixed" ->
                        with(
                                Stream.of(store("JKS"))
                                        .map(key -> "listener.name.ssl." + key)
                                        .toArray(String[]::new),
                                "ssl.keystore.location=/nowhere");
                    default -> store(kind);
                });

        assertThat(servedSubject()).isEqualTo("CN=broker");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ed25519", "Ed448", "RSASSA-PSS", "RSA", "EC"})
    void servesWithEachKindOfKey(String algorithm) throws Exception {
        Certified owner = Certified.make("CN=broker", algorithm, AUTHORITY, Duration.ofDays(1));
        Path store = owner.keyStore(folder.resolve("store"), "PKCS12", "store-secret", "store-secret");
        for (String[] settings : List.of(
                pemFile(owner),
                new String[] {"ssl.keystore.location=" + store, "ssl.keystore.password=store-secret"})) {
            start(settings);
            assertThat(servedSubject()).isEqualTo("CN=broker");
            broker.close();
        }
    }

    @Test
    void whatIsWrongWithAStoreIsAPlainMessage() throws Exception {
        refuses("ssl.keystore.password is not the password", with(store("PKCS12"), "ssl.keystore.password=bad-secret"));
        refuses("ssl.keystore.password is not the password", with(store("JKS"), "ssl.keystore.password=bad-secret"));
        refuses("ssl.key.password is not the password", with(store("JKS"), "ssl.key.password=bad-secret"));
        refuses("ssl.key.password is not the password", pemFile(SERVER.certificatePem() + SERVER.keyPem("key-secret")));
        refuses("does not exist", "ssl.keystore.location=" + folder.resolve("missing"));
        refuses("set ssl.keystore.type=PEM", with(pemFile(SERVER), "ssl.keystore.type=JKS"));
        refuses("openssl pkcs8", pemFile(SERVER.certificatePem()));
        refuses("does not belong to the private key", pemFile(AUTHORITY.keyPem() + SERVER.certificatePem()));
        refuses(
                "'CN=old' of the listener SSL expired at",
                pemFile(Certified.make("CN=old", "EC", AUTHORITY, Duration.ofDays(-1))));
        refuses("say who signs them", with(pemFile(SERVER), "ssl.client.auth=required"));
        refuses("ssl.enabled.protocols names none", with(pemFile(SERVER), "ssl.enabled.protocols=TLSv1"));
        refuses("ssl.cipher.suites names none", with(pemFile(SERVER), "ssl.cipher.suites=ROT13"));
        refuses("faulty rule", with(pemFile(SERVER), "ssl.principal.mapping.rules=RULE:(.*)/$2/"));
        refuses("is expected", with(pemFile(SERVER), "ssl.principal.mapping.rules=DEFAULT,RULE:x"));
    }

    private void refuses(String message, String... settings) {
        assertThatThrownBy(() -> start(settings))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("Exception")
                .hasMessageNotContaining("-secret");
    }

    @Test
    void aRenewedCertificateIsPickedUpAndABrokenOneIsNot() throws Exception {
        platform = TestBroker.machine(clock);
        start(pemFile(SERVER));
        try (WireClient earlier = new WireClient(connect())) {
            earlier.call(new SaslAuthenticateRequestData(), 2);

            pemFile(SERVER.keyPem());
            passTimeUntil("keeps its earlier certificates");
            assertThat(servedSubject()).isEqualTo("CN=broker");

            pemFile(AUTHORITY.sign("CN=renewed"));
            passTimeUntil("use the changed certificates");
            assertThat(servedSubject()).isEqualTo("CN=renewed");
            earlier.call(new SaslAuthenticateRequestData(), 2);
        }
    }
}
