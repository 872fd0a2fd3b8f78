package dev.sololog.security;

import static dev.sololog.testkit.SettingLines.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sololog.broker.Platform;
import dev.sololog.security.tls.ServerTls;
import dev.sololog.storage.time.FakeClock;
import dev.sololog.testkit.LogLines;
import dev.sololog.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A broker with a TLS listener, which the test starts, and the certificates for it. */
abstract class WithTls {
    static final Certified AUTHORITY = Certified.authority("CN=authority");
    static final Certified SERVER = AUTHORITY.sign("CN=broker");

    @TempDir
    Path folder;

    final LogLines log = new LogLines();
    final FakeClock clock = new FakeClock();
    Platform platform;
    TestBroker broker;

    @AfterEach
    void stop() {
        if (broker != null) {
            broker.close();
        }
        log.close();
        assertThat(log.text()).doesNotContain("-secret", "unexpected");
    }

    void start(String[] store, String... settings) {
        String[] listener = {"listeners=SSL://127.0.0.1:0"};
        broker = new TestBroker(folder.resolve("data"), platform, with(with(listener, store), settings));
    }

    String[] pemFile(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("broker.pem"), text);
        return new String[] {"ssl.keystore.type=PEM", "ssl.keystore.location=" + file};
    }

    String[] pemFile(Certified owner) throws IOException {
        return pemFile(owner.keyPem() + owner.certificatePem());
    }

    static String[] inline(Certified owner) throws IOException {
        return new String[] {
            "ssl.keystore.type=PEM",
            "ssl.keystore.key=" + owner.keyPem().replace('\n', ' '),
            "ssl.keystore.certificate.chain=" + owner.certificatePem().replace('\n', ' ')
        };
    }

    SSLSocket connect() throws Exception {
        return connect(broker.port());
    }

    static SSLSocket connect(int port) throws Exception {
        return (SSLSocket) trustingContext().getSocketFactory().createSocket("127.0.0.1", port);
    }

    static SSLContext trustingContext() throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(AUTHORITY.asTrusted("JKS"));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    void passTimeUntil(String logged) {
        await().until(() -> {
            clock.advance(ServerTls.RENEWAL_CHECK_MS);
            return log.text().contains(logged);
        });
    }
}
