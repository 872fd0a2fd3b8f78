package dev.sololog.group;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.protocol.message.OffsetCommitValue;
import java.util.UUID;

/**
 * A committed offset. The topic id keeps it from applying to a later topic of the same name.
 *
 * @param retentionMs what an old client asked for, or {@link #DEFAULT_RETENTION}
 */
record StoredOffset(UUID topicId, long offset, int leaderEpoch, String metadata, long commitMs, long retentionMs) {
    static final long DEFAULT_RETENTION = -1;

    static StoredOffset read(WireReader in) {
        OffsetCommitValue value = OffsetCommitValue.read(in, RecordType.OFFSET.version());
        return new StoredOffset(
                value.topicId(),
                value.offset(),
                value.leaderEpoch(),
                value.metadata(),
                value.commitTimestamp(),
                in.remaining() > 0 ? in.readLong() : DEFAULT_RETENTION);
    }

    void write(WireWriter out) {
        new OffsetCommitValue()
                .topicId(topicId)
                .offset(offset)
                .leaderEpoch(leaderEpoch)
                .metadata(metadata)
                .commitTimestamp(commitMs)
                .write(out, RecordType.OFFSET.version());
        // No version of Kafka's has both a topic id and a retention. Its readers ignore what follows a value.
        if (retentionMs != DEFAULT_RETENTION) {
            out.writeLong(retentionMs);
        }
    }

    boolean isExpired(long nowMs, long emptySinceMs, long defaultRetentionMs) {
        return retentionMs == DEFAULT_RETENTION
                ? nowMs - Math.max(commitMs, emptySinceMs) >= defaultRetentionMs
                : nowMs - commitMs >= retentionMs;
    }
}
