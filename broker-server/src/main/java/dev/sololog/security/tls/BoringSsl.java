package dev.sololog.security.tls;

import dev.sololog.config.listener.ListenerConfig;
import dev.sololog.config.setting.SecuritySettings;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * TLS by a native library, which takes a third less CPU than Java's. It serves the listeners whose settings it can
 * honour, and Java serves the rest.
 */
public final class BoringSsl {
    private static final Logger LOG = LoggerFactory.getLogger(BoringSsl.class);
    private static final Set<List<String>> KEY_ALGORITHMS = Set.of(List.of("RSA"), List.of("EC"));

    private BoringSsl() {}

    /** Null if Java is to serve the listener. */
    static @Nullable SslContext contextFor(
            Stores stores, KeyManagerFactory keys, SSLParameters offered, SSLContext java) {
        try {
            List<String> allowedByJava = List.of(java.getDefaultSSLParameters().getProtocols());
            if (!allowedByJava.containsAll(List.of(offered.getProtocols())) || !canServe(stores)) {
                return null;
            }
            return SslContextBuilder.forServer(keys)
                    .sslProvider(SslProvider.OPENSSL)
                    .protocols(offered.getProtocols())
                    .ciphers(List.of(offered.getCipherSuites()), SupportedCipherSuiteFilter.INSTANCE)
                    .sessionCacheSize(Contexts.MAX_CACHED_SESSIONS)
                    .build();
        } catch (GeneralSecurityException | IOException e) {
            LOG.debug("Java's TLS serves {}", stores.config().listener().name(), e);
            return null;
        }
    }

    /**
     * It lets nobody choose among the cipher suites of TLS 1.3, and does not pick between an RSA and an EC key by what the
     * client takes. Java's rules are what judge clients' certificates.
     */
    private static boolean canServe(Stores stores) throws GeneralSecurityException, IOException {
        ListenerConfig config = stores.config();
        List<String> algorithms = stores.identities().stream()
                .map(each -> each.key().getAlgorithm())
                .distinct()
                .toList();
        return config.clientAuth().equals("none")
                && config.get(SecuritySettings.SSL_CIPHER_SUITES).isEmpty()
                && KEY_ALGORITHMS.contains(algorithms)
                && OpenSsl.isAvailable();
    }

    /** Whether the engine is this library's, and so works on direct memory. Java's ciphers work on arrays. */
    public static boolean runs(SSLEngine engine) {
        return engine instanceof ReferenceCountedOpenSslEngine;
    }
}
