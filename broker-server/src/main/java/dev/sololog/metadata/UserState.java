package dev.sololog.metadata;

import static dev.sololog.metadata.RecordFormat.SCRAM_CREDENTIAL;
import static dev.sololog.metadata.RecordFormat.SCRAM_DECOY_SECRET;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.security.ScramCredential;
import dev.sololog.security.ScramMechanism;
import dev.sololog.security.ScramUsers;
import dev.sololog.state.StateRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The SCRAM users that the metadata log holds, and the format of their records. Owned by the admin thread. */
final class UserState {
    private static final int DECOY_SECRET_BYTES = 32;

    private final Map<ScramUsers.Key, ScramCredential> credentials = new HashMap<>();
    /** Stored with the first user, so that what an unknown user is shown survives a restart as a real salt does. */
    private byte @Nullable [] decoySecret;

    private @Nullable ScramUsers snapshot;

    ScramUsers snapshot() {
        if (snapshot == null) {
            snapshot = new ScramUsers(credentials, decoySecret == null ? new byte[1] : decoySecret);
        }
        return snapshot;
    }

    List<StateRecord> decoySecretIfMissing(RandomGenerator random) {
        if (decoySecret != null) {
            return List.of();
        }
        byte[] secret = new byte[DECOY_SECRET_BYTES];
        random.nextBytes(secret);
        return List.of(RecordFormat.singleton(SCRAM_DECOY_SECRET, out -> out.writeBytes(secret, true)));
    }

    static StateRecord credentialRecord(String user, ScramCredential credential) {
        return RecordFormat.record(SCRAM_CREDENTIAL, key(user, credential.mechanism()), out -> {
            out.writeInt(credential.iterations());
            out.writeBytes(credential.salt(), true);
            out.writeBytes(credential.storedKey(), true);
            out.writeBytes(credential.serverKey(), true);
        });
    }

    static StateRecord tombstone(String user, ScramMechanism mechanism) {
        return RecordFormat.record(SCRAM_CREDENTIAL, key(user, mechanism), null);
    }

    private static Consumer<WireWriter> key(String user, ScramMechanism mechanism) {
        return out -> {
            out.writeString(user, true);
            out.writeByte(mechanism.id());
        };
    }

    /** A null value deletes the credential. */
    void applyCredential(WireReader key, @Nullable WireReader value) {
        ScramUsers.Key owner = new ScramUsers.Key(key.readString(true), ScramMechanism.withId(key.readByte()));
        if (value == null) {
            credentials.remove(owner);
        } else {
            credentials.put(
                    owner,
                    new ScramCredential(
                            owner.mechanism(),
                            value.readInt(),
                            value.readBytes(true),
                            value.readBytes(true),
                            value.readBytes(true)));
        }
        snapshot = null;
    }

    void applyDecoySecret(WireReader value) {
        decoySecret = value.readBytes(true);
        snapshot = null;
    }
}
