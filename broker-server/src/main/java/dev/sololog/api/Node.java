package dev.sololog.api;

import dev.sololog.config.BrokerSettings;
import dev.sololog.config.Endpoint;
import dev.sololog.metadata.Topics;
import dev.sololog.network.Call;
import dev.sololog.security.acl.Authorizer;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The one broker, as clients are told of it. */
public record Node(String clusterId, Topics topics) {
    public Authorizer authorizer() {
        return topics.authorizer();
    }

    public int id() {
        return topics.config().nodeId();
    }

    public @Nullable String rack() {
        String rack = topics.config().get(BrokerSettings.BROKER_RACK);
        return rack.isEmpty() ? null : rack;
    }

    /** Where this client should connect: as configured, or else where it already has, since that is known to work. */
    public Endpoint endpointFor(Call call) {
        InetSocketAddress reached = call.localAddress();
        Endpoint configured = topics.config()
                .advertised(call.listener().name())
                .orElse(new Endpoint(call.listener().host(), 0));
        String host = configured.host();
        return new Endpoint(
                host.isEmpty() || host.equals("0.0.0.0") || host.equals("::")
                        ? reached.getAddress().getHostAddress()
                        : host,
                configured.port() == 0 ? reached.getPort() : configured.port());
    }
}
