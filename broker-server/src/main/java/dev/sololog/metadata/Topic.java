package dev.sololog.metadata;

import dev.sololog.config.TopicConfig;
import dev.sololog.config.TopicSettings;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.record.BatchRules;
import dev.sololog.storage.log.Log;
import java.util.List;
import java.util.UUID;

/** A topic as it is served at one moment. Growing it or changing its settings makes a new instance. */
public record Topic(UUID id, String name, List<Log> logs, TopicConfig config, BatchRules rules, boolean lacksReplicas) {
    public boolean isInternal() {
        return TopicNames.isInternal(name);
    }

    /** The topic that this one's records go to when they are due, or the empty string if it is no waiting room. */
    public String scheduleTarget() {
        return config.get(TopicSettings.SCHEDULE_TARGET_TOPIC);
    }

    public boolean isWaitingRoom() {
        return !scheduleTarget().isEmpty();
    }

    /** Throws if the topic has no such partition. */
    public Log log(int partition) {
        if (partition < 0 || partition >= logs.size()) {
            throw new ApiException(
                    ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
                    "Topic '" + name + "' has partitions 0 to " + (logs.size() - 1) + ", not " + partition + ".");
        }
        return logs.get(partition);
    }
}
