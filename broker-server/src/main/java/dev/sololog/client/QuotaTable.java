package dev.sololog.client;

import java.net.InetAddress;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The quotas that are set, and which of them applies to whom. Immutable. */
public record QuotaTable(Map<QuotaEntity, Map<Quota, Double>> limits) {
    /**
     * One limit as it applies to a client.
     *
     * @param setFor the entity that it was set for
     * @param sharedBy the clients whose use counts together: that entity, with the client's own names for any defaults
     */
    record Rule(Quota quota, double limit, QuotaEntity setFor, QuotaEntity sharedBy) {}

    /** In Kafka's order: the user's own, the default user's, then the client id's alone; within each, the most exact. */
    @Nullable
    Rule ruleFor(Quota quota, String user, String clientId) {
        if (limits.isEmpty()) {
            return null;
        }
        for (String ofUser : Arrays.asList(user, QuotaEntity.DEFAULT, null)) {
            for (String ofClient : Arrays.asList(clientId, QuotaEntity.DEFAULT, null)) {
                Rule rule = find(
                        quota,
                        new QuotaEntity(ofUser, ofClient, null),
                        new QuotaEntity(ofUser == null ? null : user, ofClient == null ? null : clientId, null));
                if (rule != null) {
                    return rule;
                }
            }
        }
        return null;
    }

    @Nullable
    Rule ruleFor(InetAddress address) {
        if (limits.isEmpty()) {
            return null;
        }
        QuotaEntity own = new QuotaEntity(null, null, address.getHostAddress());
        Rule rule = find(Quota.CONNECTION_CREATION_RATE, own, own);
        return rule != null
                ? rule
                : find(Quota.CONNECTION_CREATION_RATE, new QuotaEntity(null, null, QuotaEntity.DEFAULT), own);
    }

    private @Nullable Rule find(Quota quota, QuotaEntity setFor, QuotaEntity sharedBy) {
        Double limit = limits.getOrDefault(setFor, Map.of()).get(quota);
        return limit == null ? null : new Rule(quota, limit, setFor, sharedBy);
    }
}
