package dev.sololog.system.bench.load;

import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.OffsetCommitRequest;
import dev.sololog.protocol.message.OffsetCommitResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** A group with no members, which commits the offsets of one partition in turn. */
public final class Committer implements Crowd.Member<OffsetCommitRequest, OffsetCommitResponse> {
    /** The last to name topics. */
    private static final short VERSION = 9;

    private final String group;
    private final String topic;
    private long offset;

    public Committer(String group, String topic) {
        this.group = group;
        this.topic = topic;
    }

    public static Crowd<OffsetCommitRequest, OffsetCommitResponse> crowd(
            InetSocketAddress broker, List<Committer> groups) throws IOException {
        return new Crowd<>(broker, Apis.OFFSET_COMMIT, VERSION, groups);
    }

    public String group() {
        return group;
    }

    /** The last one sent. */
    public long offset() {
        return offset;
    }

    @Override
    public OffsetCommitRequest next() {
        var partition = new OffsetCommitRequest.OffsetCommitRequestPartition().committedOffset(++offset);
        return new OffsetCommitRequest()
                .groupId(group)
                .topics(List.of(new OffsetCommitRequest.OffsetCommitRequestTopic()
                        .name(topic)
                        .partitions(List.of(partition))));
    }

    @Override
    public void check(OffsetCommitResponse answer) {
        RawClient.check(answer.topics().get(0).partitions().get(0).errorCode(), topic);
    }
}
