package dev.sololog.partition;

import dev.sololog.metadata.Topic;
import dev.sololog.metadata.Topics;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.Uuids;
import dev.sololog.storage.log.Log;
import java.util.UUID;

/** A partition as a request names it: by its topic's id if that is not zero, else by the topic's name. */
public record PartitionRef(String topicName, UUID topicId, int partition) {
    public static PartitionRef named(String topicName, int partition) {
        return new PartitionRef(topicName, Uuids.ZERO, partition);
    }

    public boolean isById() {
        return !topicId.equals(Uuids.ZERO);
    }

    public Topic topicIn(Topics topics) {
        return isById() ? topics.require(topicId) : topics.require(topicName);
    }

    /** The log, provided that the caller's idea of its leader epoch is right or, at -1, absent. */
    Log logIn(Topics topics, int leaderEpoch) {
        Log log = topicIn(topics).log(partition);
        int current = log.epochs().current();
        if (leaderEpoch >= 0 && leaderEpoch != current) {
            throw new ApiException(
                    leaderEpoch < current ? ErrorCode.FENCED_LEADER_EPOCH : ErrorCode.UNKNOWN_LEADER_EPOCH,
                    log.name() + " is in leader epoch " + current + ", not " + leaderEpoch + ".");
        }
        return log;
    }
}
