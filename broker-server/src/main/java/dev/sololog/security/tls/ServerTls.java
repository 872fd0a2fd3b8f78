package dev.sololog.security.tls;

import static dev.sololog.config.setting.SecuritySettings.SSL_CIPHER_SUITES;
import static dev.sololog.config.setting.SecuritySettings.SSL_ENABLED_PROTOCOLS;
import static dev.sololog.config.setting.SecuritySettings.SSL_PRINCIPAL_MAPPING_RULES;

import dev.sololog.config.listener.ListenerConfig;
import dev.sololog.config.setting.ConfigException;
import dev.sololog.config.setting.Setting;
import dev.sololog.security.Caller;
import dev.sololog.storage.time.Clock;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One listener's TLS. Any thread may ask for an engine, which uses the newest valid certificate. Only one check for a
 * renewed certificate runs at a time, and that check owns {@code inUse} and {@code lastProblem}.
 */
public final class ServerTls {
    public static final long RENEWAL_CHECK_MS = 5000;

    private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);
    private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    private final ListenerConfig config;
    private final Clock clock;
    private final @Nullable TrustManager trust;
    private final PrincipalRules rules;
    private final SSLParameters parameters;
    private volatile SSLContext context;
    private volatile @Nullable SslContext boringSsl;
    private Stores inUse;
    private String lastProblem = "";

    /** Throws a {@link ConfigException} if clients could not connect with these settings. */
    public ServerTls(ListenerConfig config, Clock clock) {
        this(config, clock, null);
    }

    /** A trust manager, if given, judges clients in place of the listener's trust store. */
    public ServerTls(ListenerConfig config, Clock clock, @Nullable TrustManager trust) {
        this.config = config;
        this.trust = trust;
        this.clock = clock;
        this.rules =
                new PrincipalRules(config.get(SSL_PRINCIPAL_MAPPING_RULES), config.keyOf(SSL_PRINCIPAL_MAPPING_RULES));
        this.inUse = Stores.read(config);
        KeyManagerFactory keys = Contexts.keysOf(inUse, Instant.ofEpochMilli(clock.wallMs()));
        this.context = Contexts.of(inUse, keys, trust);
        this.parameters = parametersOf(config, context);
        this.boringSsl = quickContext(inUse, keys);
    }

    /** Only Java's TLS can use a trust manager of our own. */
    private @Nullable SslContext quickContext(Stores stores, KeyManagerFactory keys) {
        return trust == null ? BoringSsl.contextFor(stores, keys, parameters, context) : null;
    }

    private static SSLParameters parametersOf(ListenerConfig config, SSLContext context) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setProtocols(offered(config, SSL_ENABLED_PROTOCOLS, PROTOCOLS));
        if (!config.get(SSL_CIPHER_SUITES).isEmpty()) {
            parameters.setCipherSuites(offered(config, SSL_CIPHER_SUITES, List.of(engine.getSupportedCipherSuites())));
        }
        if (config.clientAuth().equals("required")) {
            parameters.setNeedClientAuth(true);
        } else {
            parameters.setWantClientAuth(config.clientAuth().equals("requested"));
        }
        return parameters;
    }

    private static String[] offered(ListenerConfig config, Setting<List<String>> setting, List<String> served) {
        List<String> wanted = config.get(setting);
        List<String> lacking =
                wanted.stream().filter(name -> !served.contains(name)).toList();
        if (lacking.size() == wanted.size()) {
            throw new ConfigException(config.keyOf(setting) + " names none of " + String.join(", ", served));
        } else if (!lacking.isEmpty()) {
            LOG.warn("Not offering {} from {}: unsafe or unknown", lacking, config.keyOf(setting));
        }
        return wanted.stream().filter(served::contains).toArray(String[]::new);
    }

    /** Like {@link #newEngine}, but by {@link BoringSsl} where that can serve. It must go to an {@code SslHandler}, which frees it. */
    public SSLEngine newQuickEngine(ByteBufAllocator allocator) {
        SslContext quick = boringSsl;
        return quick == null ? newEngine() : quick.newEngine(allocator);
    }

    /** The server's side of one connection. */
    public SSLEngine newEngine() {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setSSLParameters(parameters);
        return engine;
    }

    /** The principal from the client's certificate. Anonymous if it sent none, or if the listener uses SASL. */
    public String principalOf(SSLSession session) throws SSLException {
        String subject;
        try {
            subject = session.getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException noCertificate) {
            return Caller.ANONYMOUS;
        }
        if (config.listener().usesSasl()) {
            return Caller.ANONYMOUS;
        }
        return Caller.principalOf(rules.userOf(subject)
                .orElseThrow(() -> new SSLException(
                        "no rule of " + config.keyOf(SSL_PRINCIPAL_MAPPING_RULES) + " matches " + subject)));
    }

    /** Checks for changed store files every few seconds, on the workers, until the workers or the clock shut down. */
    public void watch(Executor workers) {
        clock.schedule(RENEWAL_CHECK_MS, () -> {
            try {
                workers.execute(() -> {
                    try {
                        renew();
                    } finally {
                        watch(workers);
                    }
                });
            } catch (RejectedExecutionException stopped) {
                LOG.debug("No longer watching the certificate of {}", config.listener());
            }
        });
    }

    /** A file that is half written, or wrong, leaves the old certificate in use. */
    private void renew() {
        try {
            Stores stores = Stores.read(config);
            if (!stores.hasSameFilesAs(inUse)) {
                KeyManagerFactory keys = Contexts.keysOf(stores, Instant.ofEpochMilli(clock.wallMs()));
                context = Contexts.of(stores, keys, trust);
                boringSsl = quickContext(stores, keys);
                inUse = stores;
                LOG.info(
                        "New connections to {} use the changed certificates",
                        config.listener().name());
            }
            lastProblem = "";
        } catch (ConfigException e) {
            String problem = e.errors().get(0);
            if (!problem.equals(lastProblem)) {
                LOG.warn(
                        "{} keeps its earlier certificates. {}",
                        config.listener().name(),
                        problem);
            }
            lastProblem = problem;
        }
    }
}
