package dev.sololog.security.tls;

import dev.sololog.config.setting.ConfigException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Makes a TLS context from stores, after checking what would otherwise fail each handshake obscurely. */
final class Contexts {
    /**
     * Java's default keeps 20,480 TLS sessions for a day, outside the memory budget. Most clients resume with a ticket,
     * which needs no cached session.
     */
    static final int MAX_CACHED_SESSIONS = 100;

    /** For a store that never leaves memory. */
    private static final String NO_PASSWORD = "";

    private Contexts() {}

    static KeyManagerFactory keysOf(Stores stores, Instant now) {
        String listener = stores.config().listener().name();
        try {
            KeyStore keys = Stores.storeOf(List.of());
            List<Stores.KeyAndChain> identities = stores.identities();
            // A store may keep an old certificate beside its successor.
            List<Stores.KeyAndChain> current = identities.stream()
                    .filter(identity -> outOfDate(identity, now) == null)
                    .toList();
            if (current.isEmpty()) {
                throw new ConfigException(describe(identities.get(0), listener) + outOfDate(identities.get(0), now));
            }
            for (Stores.KeyAndChain identity : current) {
                if (!keyFitsCertificate(identity)) {
                    throw new ConfigException(describe(identity, listener)
                            + "does not belong to the private key. The broker's own must come first in the chain.");
                }
                keys.setKeyEntry(
                        "key-" + keys.size(),
                        identity.key(),
                        NO_PASSWORD.toCharArray(),
                        identity.chain().toArray(new X509Certificate[0]));
            }
            KeyManagerFactory keyManagers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keyManagers.init(keys, NO_PASSWORD.toCharArray());
            return keyManagers;
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(stores, e);
        }
    }

    static SSLContext of(Stores stores, KeyManagerFactory keys, @Nullable TrustManager trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keys.getKeyManagers(), trust == null ? trustManagers(stores) : new TrustManager[] {trust}, null);
            context.getServerSessionContext().setSessionCacheSize(MAX_CACHED_SESSIONS);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(stores, e);
        }
    }

    private static ConfigException unusable(Stores stores, Exception cause) {
        return new ConfigException("Cannot use the certificates of the listener "
                + stores.config().listener().name() + ": " + cause.getMessage());
    }

    static TrustManager[] trustManagers(Stores stores) throws GeneralSecurityException, IOException {
        if (stores.config().clientAuth().equals("none")) {
            return new TrustManager[0];
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(stores.trusted());
        return factory.getTrustManagers();
    }

    private static String describe(Stores.KeyAndChain identity, String listener) {
        return "The certificate '"
                + identity.chain().get(0).getSubjectX500Principal().getName() + "' of the listener " + listener + " ";
    }

    private static @Nullable String outOfDate(Stores.KeyAndChain identity, Instant now) {
        Instant from = identity.chain().get(0).getNotBefore().toInstant();
        Instant until = identity.chain().get(0).getNotAfter().toInstant();
        if (now.isAfter(until)) {
            return "expired at " + until + ". Renew it.";
        }
        return now.isBefore(from) ? "is not valid before " + from + ". Check this machine's clock." : null;
    }

    private static boolean keyFitsCertificate(Stores.KeyAndChain identity) throws GeneralSecurityException {
        String algorithm = identity.key().getAlgorithm();
        Signature signature = Signature.getInstance(
                switch (algorithm) {
                    case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    case "DSA" -> "SHA256withDSA";
                    default -> algorithm;
                });
        byte[] message = {1}; // Ed25519 in Java 17 verifies no empty message.
        signature.initSign(identity.key());
        signature.update(message);
        byte[] signed = signature.sign();
        try {
            signature.initVerify(identity.chain().get(0).getPublicKey());
            signature.update(message);
            return signature.verify(signed);
        } catch (GeneralSecurityException otherSizeOrKind) {
            return false;
        }
    }
}
