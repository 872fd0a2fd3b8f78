package dev.sololog.web.inspect;

import dev.sololog.client.Client;
import dev.sololog.client.Quota;
import dev.sololog.config.listener.Endpoint;
import dev.sololog.metadata.Topic;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import dev.sololog.web.http.Claim;
import dev.sololog.web.monitor.BrokerView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows who is connected. */
public record ClientInspector(BrokerView broker) {
    private static final int SNAPSHOT_BYTES = 200;
    private static final int MAX_TOPICS_SHOWN = 100;

    /**
     * One connection. Its topics are those that it has used since it opened, and its rates are per second.
     *
     * @param user null until it has logged in
     * @param throttledBy the quota that holds it back now
     * @param throttledMs how long it has been held back in all
     */
    public record ClientView(
            String address,
            String listener,
            @Nullable String user,
            String clientId,
            String software,
            String softwareVersion,
            long ageMs,
            List<String> writes,
            int writeCount,
            List<String> reads,
            int readCount,
            double requestRate,
            long bytesInRate,
            long bytesOutRate,
            @Nullable ErrorView lastError,
            @Nullable String throttledBy,
            long throttledMs) {}

    /** The first error in the last reply that had one. */
    public record ErrorView(String request, String error, long timeMs) {}

    /** The connections whose address, user, client id or library contains the text, and that use the topic if one is named. */
    public Listing<ClientView> list(Caller caller, String text, @Nullable String topic, Page page, Claim claim) {
        broker.authorizer().requireOnCluster(caller, Operation.DESCRIBE);
        UUID topicId = topic == null
                ? null
                : broker.metadata()
                        .access()
                        .require(caller, Operation.DESCRIBE, topic)
                        .id();
        Predicate<String> holdsText = Listing.holding(text);
        List<Client> all = broker.clients().get();
        claim.reserve((long) all.size() * SNAPSHOT_BYTES);
        List<Client.Snapshot> found = all.stream()
                .map(Client::snapshot)
                .filter(client -> topicId == null
                        || client.writes().contains(topicId)
                        || client.reads().contains(topicId))
                .filter(client -> Stream.of(addressOf(client), userOf(client), client.clientId(), client.software())
                        .filter(Objects::nonNull)
                        .anyMatch(holdsText))
                .sorted(Comparator.comparing(Client.Snapshot::clientId))
                .toList();
        Map<String, ToLongFunction<Client.Snapshot>> figures = Map.of(
                "ageMs",
                Client.Snapshot::ageMs,
                "bytesInRate",
                client -> Math.round(client.rates().bytesIn()),
                "bytesOutRate",
                client -> Math.round(client.rates().bytesOut()),
                "throttledMs",
                Client.Snapshot::throttledMs);
        return new Listing<>(found.size(), page.of(found, figures, claim).map(client -> view(caller, client, topic)));
    }

    private ClientView view(Caller caller, Client.Snapshot client, @Nullable String firstTopic) {
        List<String> writes = namesOf(caller, client.writes(), firstTopic);
        List<String> reads = namesOf(caller, client.reads(), firstTopic);
        Client.Failure failure = client.lastError();
        Quota quota = client.throttledBy();
        return new ClientView(
                addressOf(client),
                client.listener(),
                userOf(client),
                client.clientId(),
                client.software(),
                client.softwareVersion(),
                client.ageMs(),
                writes.stream().limit(MAX_TOPICS_SHOWN).toList(),
                writes.size(),
                reads.stream().limit(MAX_TOPICS_SHOWN).toList(),
                reads.size(),
                Math.rint(10 * client.rates().requests()) / 10,
                Math.round(client.rates().bytesIn()),
                Math.round(client.rates().bytesOut()),
                failure == null
                        ? null
                        : new ErrorView(
                                failure.api(), ErrorCode.of(failure.code()).name(), failure.timeMs()),
                quota == null ? null : quota.key(),
                client.throttledMs());
    }

    /** The topic that was asked for comes first, so that it is among those shown. */
    private List<String> namesOf(Caller caller, Set<UUID> ids, @Nullable String first) {
        return ids.stream()
                .map(broker.topics()::find)
                .filter(Objects::nonNull)
                .map(Topic::name)
                .filter(name -> broker.authorizer().allows(caller, Operation.DESCRIBE, ResourceType.TOPIC, name))
                .sorted(Comparator.comparing((String name) -> !name.equals(first))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private static String addressOf(Client.Snapshot client) {
        return new Endpoint(
                        client.address().getAddress().getHostAddress(),
                        client.address().getPort())
                .toString();
    }

    private static @Nullable String userOf(Client.Snapshot client) {
        String principal = client.principal();
        return principal == null ? null : Caller.userOf(principal);
    }
}
