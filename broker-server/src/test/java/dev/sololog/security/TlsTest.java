package dev.sololog.security;

import static dev.sololog.testkit.SecuredClients.clusterId;
import static dev.sololog.testkit.SettingLines.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sololog.config.listener.ListenerConfig;
import dev.sololog.security.tls.BoringSsl;
import dev.sololog.security.tls.ServerTls;
import dev.sololog.testkit.SecuredClients;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WebClient;
import dev.sololog.testkit.WireClient;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.handler.ssl.OpenSsl;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends WithTls {
    /** Java's TLS serves a listener that asks for certificates, and BoringSSL one that does not. */
    private static String[] asking(String clientAuth) throws IOException {
        return new String[] {
            "ssl.client.auth=" + clientAuth,
            "ssl.truststore.type=PEM",
            "ssl.truststore.certificates=" + AUTHORITY.certificatePem().replace('\n', ' ')
        };
    }

    private static String[] trusting(String... more) throws IOException {
        return with(
                new String[] {
                    "security.protocol=SSL",
                    "ssl.truststore.type=PEM",
                    "ssl.truststore.certificates=" + AUTHORITY.certificatePem()
                },
                more);
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.3, none", "TLSv1.2, none", "TLSv1.3, requested", "TLSv1.2, requested"})
    void recordsOfAnySizeCrossIntact(String protocol, String clientAuth) throws Exception {
        start(with(pemFile(SERVER), asking(clientAuth)), "num.partitions=2");
        String[] client = trusting("ssl.enabled.protocols=" + protocol, "ssl.protocol=" + protocol);
        Random random = new Random(1);
        List<String> values = Stream.generate(() -> (random.nextInt() + " ").repeat(1 << random.nextInt(17)))
                .limit(60)
                .toList();
        try (KafkaProducer<String, String> producer = broker.producer(client)) {
            values.forEach(value -> producer.send(new ProducerRecord<>("t", 0, null, value)));
        }

        assertThat(broker.readValues("t", 0, client).equals(values)).isTrue();
    }

    @Test
    void aReplyIsReadFromItsFileOnlyAsTheClientTakesIt() throws Exception {
        start(pemFile(SERVER), "socket.send.buffer.bytes=65536");
        try (KafkaProducer<String, String> producer = broker.producer(trusting())) {
            for (int i = 0; i < 40; i++) {
                producer.send(new ProducerRecord<>("t", "x".repeat(800_000)));
            }
        }
        FetchTopic all = new FetchTopic()
                .setTopic("t")
                .setPartitions(List.of(new FetchPartition().setPartitionMaxBytes(50 << 20)));
        long before = pooledBytes();
        try (SSLSocket socket = connect();
                WireClient client = new WireClient(socket)) {
            client.send(new FetchRequestData().setMaxBytes(50 << 20).setTopics(List.of(all)), 12);
            socket.getInputStream().readNBytes(1 << 20);

            assertThat(pooledBytes() - before).isLessThan(4 << 20);
        }
        try (WireClient client = new WireClient(connect())) {
            FetchResponseData reply =
                    client.call(new FetchRequestData().setMaxBytes(50 << 20).setTopics(List.of(all)), 12);
            assertThat(reply.responses().get(0).partitions().get(0).records().sizeInBytes())
                    .isGreaterThan(32_000_000);
        }
    }

    private static long pooledBytes() {
        return PooledByteBufAllocator.DEFAULT.pinnedHeapMemory() + PooledByteBufAllocator.DEFAULT.pinnedDirectMemory();
    }

    @Test
    void everyPortClosesOnceItsClientSaysGoodbye() throws Exception {
        start(pemFile(SERVER), WebClient.ANY_PORT);
        for (int port : List.of(broker.port(), new WebClient(broker).port())) {
            // Layered over a socket that stays open, so that only close_notify tells the broker.
            try (Socket plain = new Socket("127.0.0.1", port) {
                        @Override
                        public void shutdownOutput() {}
                    };
                    SSLSocket socket = (SSLSocket)
                            trustingContext().getSocketFactory().createSocket(plain, "127.0.0.1", port, false)) {
                socket.setSoTimeout(20_000);
                socket.startHandshake();
                socket.shutdownOutput();
                assertThat(socket.getInputStream().read()).isNegative();
            }
        }
    }

    @Test
    void aClientsCertificateIsItsPrincipal() throws Exception {
        Path trusted = Certified.save(AUTHORITY.asTrusted("PKCS12"), folder.resolve("trusted"), "trust-secret");
        start(
                pemFile(SERVER),
                "ssl.client.auth=requested",
                "ssl.truststore.location=" + trusted,
                "ssl.truststore.password=trust-secret",
                "ssl.principal.mapping.rules=RULE:^CN=(.*?),OU=a\\/b,.*$/$1/L, RULE:CN=(svc.{0,9})/$1@x/U,DEFAULT");

        SecuredClients.send(broker, "a", "x", trusting(inline(AUTHORITY.sign("CN=Alice,OU=a/b,O=c"))));
        SecuredClients.send(broker, "b", "x", trusting(inline(AUTHORITY.sign("CN=svc1"))));
        SecuredClients.send(broker, "c", "x", trusting(inline(AUTHORITY.sign("CN=Bob, O=c"))));
        SecuredClients.send(broker, "d", "x", trusting());

        assertThat(log.text())
                .containsSubsequence(
                        "for User:alice at", "for User:SVC1@X at", "for User:CN=Bob,O=c at", "for User:ANONYMOUS at");
    }

    @Test
    void aRequiredCertificateMustBeThereTrustedAndMapped() throws Exception {
        start(
                pemFile(SERVER),
                "ssl.client.auth=required",
                "ssl.truststore.certificates=" + AUTHORITY.certificatePem(),
                "ssl.principal.mapping.rules=RULE:CN=(a.*)/$1/");
        Certified forged = Certified.authority("CN=authority").sign("CN=alice");

        assertThat(clusterId(broker, trusting(inline(AUTHORITY.sign("CN=alice")))))
                .isNotEmpty();
        assertThatThrownBy(() -> clusterId(broker, trusting())).hasCauseInstanceOf(SslAuthenticationException.class);
        assertThatThrownBy(() -> clusterId(broker, trusting(inline(forged))))
                .hasCauseInstanceOf(SslAuthenticationException.class);
        Admin unmapped = SecuredClients.admin(broker, trusting(inline(AUTHORITY.sign("CN=bob"))));
        unmapped.createTopics(List.of(new NewTopic("t", 1, (short) 1)));
        log.awaitText("no rule of ssl.principal.mapping.rules matches CN=bob");
        unmapped.close(Duration.ZERO);
        assertThat(broker.broker().services().topics().find("t")).isNull();
    }

    @ParameterizedTest
    @CsvSource({"none, true", "requested, false"})
    void boringSslServesUnlessClientsAreAskedForCertificates(String clientAuth, boolean expected) throws Exception {
        start(with(pemFile(SERVER), asking(clientAuth)));
        ListenerConfig listener =
                broker.broker().services().metadata().config().listenerConfigs().get(0);

        SSLEngine engine = new ServerTls(listener, clock).newQuickEngine(PooledByteBufAllocator.DEFAULT);

        assertThat(BoringSsl.runs(engine)).isEqualTo(expected && OpenSsl.isAvailable());
        assertThat(OpenSsl.isAvailable() || !OS.LINUX.isCurrentOs()).isTrue();
        ReferenceCountUtil.release(engine);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "requested"})
    void aClientThatDistrustsTheBrokerIsLogged(String clientAuth) throws Exception {
        start(with(pemFile(SERVER), asking(clientAuth)));
        try (SSLSocket socket =
                (SSLSocket) SSLContext.getDefault().getSocketFactory().createSocket("127.0.0.1", broker.port())) {
            assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLException.class);
            log.awaitText("TLS failed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "requested"})
    void noPortRenegotiates(String clientAuth) throws Exception {
        start(with(pemFile(SERVER), asking(clientAuth)), WebClient.ANY_PORT);
        for (int port : List.of(broker.port(), new WebClient(broker).port())) {
            try (SSLSocket socket = connect(port)) {
                socket.setSoTimeout(20_000);
                socket.setEnabledProtocols(new String[] {"TLSv1.2"});
                socket.startHandshake();
                assertThatThrownBy(() -> {
                            socket.startHandshake();
                            socket.getInputStream().read();
                        })
                        .isInstanceOf(SSLException.class)
                        .hasMessageContaining("fatal alert");
            }
        }
        if (clientAuth.equals("requested")) { // BoringSSL tells only the client.
            log.awaitText("it asked to renegotiate TLS");
        }
    }

    @Test
    void aTls13ClientMayChangeItsKeys() throws Exception {
        start(pemFile(SERVER));
        try (SSLSocket socket = connect();
                WireClient client = new WireClient(socket)) {
            assertThat(socket.getSession().getProtocol()).isEqualTo("TLSv1.3");
            socket.startHandshake();
            assertThat(client.<ApiVersionsResponseData>call(new ApiVersionsRequestData(), 0)
                            .apiKeys())
                    .isNotEmpty();
        }
    }

    @Test
    void saslRunsInsideTls() throws Exception {
        start(with(pemFile(SERVER), SecuredClients.SASL_BROKER), "listener.security.protocol.map=IN:SASL_SSL");

        SecuredClients.send(
                broker,
                "t",
                "x".repeat(100_000),
                with(trusting(SecuredClients.as("bob")), "security.protocol=SASL_SSL"));

        assertThat(log.text()).contains("for User:bob at");
    }

    @Test
    void plaintextAndSilenceAreTurnedAway() throws Exception {
        platform = TestBroker.machine(clock);
        start(pemFile(SERVER));
        try (WireClient plain = broker.raw();
                WireClient silent = broker.raw()) {
            plain.send(new SaslAuthenticateRequestData().setAuthBytes("\0a\0a-secret".getBytes(UTF_8)), 2);

            log.awaitText("it sent plaintext to a TLS listener");
            passTimeUntil("it did not log in within");
            await().until(silent::isClosedByBroker); // Alerts may come first.
        }
    }
}
