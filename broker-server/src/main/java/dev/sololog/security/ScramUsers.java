package dev.sololog.security;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The SCRAM credentials at one moment. Immutable. */
public final class ScramUsers {
    /** A user has at most one credential for each mechanism. */
    public record Key(String user, ScramMechanism mechanism) {}

    private final Map<Key, ScramCredential> credentials;
    private final byte[] decoySecret;
    private final Map<ScramMechanism, Integer> usualIterations = new HashMap<>();

    /** The secret, which is not empty, keeps decoys from being told apart from real credentials. */
    public ScramUsers(Map<Key, ScramCredential> credentials, byte[] decoySecret) {
        this.credentials = Map.copyOf(credentials);
        this.decoySecret = decoySecret.clone();
        Map<ScramMechanism, Map<Integer, Integer>> counts = new HashMap<>();
        for (ScramCredential credential : credentials.values()) {
            counts.computeIfAbsent(credential.mechanism(), mechanism -> new TreeMap<>())
                    .merge(credential.iterations(), 1, Integer::sum);
        }
        for (Map.Entry<ScramMechanism, Map<Integer, Integer>> entry : counts.entrySet()) {
            usualIterations.put(
                    entry.getKey(),
                    Collections.max(entry.getValue().entrySet(), Map.Entry.comparingByValue())
                            .getKey());
        }
    }

    public Map<Key, ScramCredential> credentials() {
        return credentials;
    }

    /**
     * The user's credential. For an unknown user it is one that fits no password but looks real, and looks the same
     * each time. It is made in either case, so that both take as long.
     */
    public ScramCredential credentialOrDecoy(String user, ScramMechanism mechanism) {
        byte[] noKey = new byte[mechanism.hashBytes()];
        ScramCredential decoy = new ScramCredential(
                mechanism,
                usualIterations.getOrDefault(mechanism, ScramCredential.MIN_ITERATIONS),
                ScramCredential.saltFrom(mechanism.hmac(decoySecret, user)),
                noKey,
                noKey);
        return credentials.getOrDefault(new Key(user, mechanism), decoy);
    }
}
