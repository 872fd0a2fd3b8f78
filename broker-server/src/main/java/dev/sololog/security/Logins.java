package dev.sololog.security;

import static java.util.Objects.requireNonNull;

import dev.sololog.config.BrokerConfig;
import dev.sololog.config.Listener;
import dev.sololog.config.ListenerConfig;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Everyone who can log in with a password. Any thread may use it. */
public final class Logins {
    private final Map<String, PlainUsers> plainByListener = new HashMap<>();
    private final Supplier<ScramUsers> scram;

    /** Throws a {@code ConfigException} if the PLAIN users cannot be read. */
    public Logins(BrokerConfig config, Supplier<ScramUsers> scram) {
        this.scram = scram;
        for (ListenerConfig listener : config.listenerConfigs()) {
            if (listener.listener().usesSasl()) {
                plainByListener.put(listener.listener().name(), new PlainUsers(listener));
            }
        }
    }

    public boolean hasUsers() {
        return !scram().credentials().isEmpty()
                || plainByListener.values().stream().anyMatch(users -> !users.isEmpty());
    }

    /**
     * The principal, if the password is that of a SCRAM user or of any listener's PLAIN user. It takes tens of
     * milliseconds whatever the answer, so it is not for an event loop. The caller delays and logs a failure.
     */
    public Optional<String> verify(String user, String password) {
        if (user.isEmpty() || password.isEmpty()) {
            return Optional.empty();
        }
        boolean accepted = false;
        for (PlainUsers users : plainByListener.values()) {
            accepted |= users.accepts(user, password);
        }
        for (ScramMechanism mechanism : ScramMechanism.values()) {
            accepted |= scram().credentialOrDecoy(user, mechanism).matches(password);
        }
        return accepted ? Optional.of(Caller.principalOf(user)) : Optional.empty();
    }

    /** The PLAIN users of a listener that uses SASL. */
    public PlainUsers plain(Listener listener) {
        return requireNonNull(plainByListener.get(listener.name()));
    }

    public ScramUsers scram() {
        return scram.get();
    }
}
