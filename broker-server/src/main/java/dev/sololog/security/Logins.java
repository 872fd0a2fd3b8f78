package dev.sololog.security;

import static java.util.Objects.requireNonNull;

import dev.sololog.config.BrokerConfig;
import dev.sololog.config.Listener;
import dev.sololog.config.ListenerConfig;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Everyone who can log in with a password. Any thread may use it. */
public final class Logins {
    private final List<Listener> listeners;
    private final Map<String, PlainUsers> plainByListener = new HashMap<>();
    private final Supplier<ScramUsers> scram;

    /** Throws a {@code ConfigException} if the PLAIN users cannot be read. */
    public Logins(BrokerConfig config, Supplier<ScramUsers> scram) {
        this.listeners = config.listeners();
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
     * Whether the password is that of a SCRAM user, or of a PLAIN user whose listener is not closed to the client. It
     * takes tens of milliseconds whatever the answer, so it is not for an event loop. The caller logs a failure.
     */
    public boolean accepts(String user, String password, InetAddress client) {
        if (user.isEmpty() || password.isEmpty()) {
            return false;
        }
        boolean accepted = false;
        for (Listener listener : listeners) {
            if (listener.usesSasl() && (client.isLoopbackAddress() || !isOnLoopback(listener))) {
                accepted |= plain(listener).accepts(user, password);
            }
        }
        for (ScramMechanism mechanism : ScramMechanism.values()) {
            accepted |= scram().credentialOrDecoy(user, mechanism).matches(password);
        }
        return accepted;
    }

    private static boolean isOnLoopback(Listener listener) {
        InetAddress bound = listener.host().isEmpty() ? null : new InetSocketAddress(listener.host(), 0).getAddress();
        return bound != null && bound.isLoopbackAddress();
    }

    /** The PLAIN users of a listener that uses SASL. */
    public PlainUsers plain(Listener listener) {
        return requireNonNull(plainByListener.get(listener.name()));
    }

    public ScramUsers scram() {
        return scram.get();
    }
}
