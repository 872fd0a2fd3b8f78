package dev.sololog.network;

import dev.sololog.config.ListenerConfig;
import dev.sololog.security.Logins;
import dev.sololog.security.sasl.SaslLogin;
import dev.sololog.security.tls.ServerTls;
import dev.sololog.storage.time.Clock;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** How the clients of one listener get in. The TLS is null on a listener that does not encrypt. */
record Entrance(ListenerConfig config, @Nullable ServerTls tls, Logins logins, Clock clock, RandomGenerator random) {
    /** Begins a new channel's session, and puts in front of its pipeline what that needs. */
    Session open(Channel channel, InetAddress client) {
        SaslLogin sasl = config.listener().usesSasl() ? new SaslLogin(config, logins, clock, random, client) : null;
        Session session = new Session(config, sasl, clock.monotonicMs());
        if (tls != null) {
            TlsStage.install(channel.pipeline(), tls, session);
        }
        return session;
    }
}
