package dev.sololog.inspect;

import dev.sololog.group.GroupCoordinator;
import dev.sololog.group.MemberRef;
import dev.sololog.metadata.ConfigAdmin;
import dev.sololog.metadata.ConfigResource;
import dev.sololog.partition.PartitionRef;
import dev.sololog.partition.PartitionService;
import dev.sololog.protocol.ApiException;
import dev.sololog.security.Caller;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;

/** What a caller may see. Each question is put to the service that answers the protocol's nearest request. */
public record Rights(PartitionService partitions, ConfigAdmin configs, GroupCoordinator groups) {
    public void requireCluster(Caller caller) {
        partitions.usage(caller, List.of()).join();
    }

    void requireTopic(Caller caller, String topic) {
        partitions
                .findOffset(caller, PartitionRef.named(topic, 0), -1, PartitionService.EARLIEST, false)
                .join();
    }

    void requireGroup(Caller caller, String id) {
        groups.fetchOffsets(caller, MemberRef.outsider(id), Map.of(), false).join();
    }

    boolean seesTopic(Caller caller, String topic) {
        return passes(() -> requireTopic(caller, topic));
    }

    boolean seesSettings(Caller caller, String topic) {
        return passes(() -> configs.describe(caller, new ConfigResource(ConfigResource.TOPIC, topic)));
    }

    boolean seesGroup(Caller caller, String id) {
        return passes(() -> requireGroup(caller, id));
    }

    private static boolean passes(Runnable check) {
        try {
            check.run();
            return true;
        } catch (ApiException | CompletionException refused) {
            return false;
        }
    }
}
