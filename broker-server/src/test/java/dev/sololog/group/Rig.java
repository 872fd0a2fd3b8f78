package dev.sololog.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.config.BrokerConfig;
import dev.sololog.group.TopicCatalog.Topic;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.ListGroupsResponse.ListedGroup;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Authorizer;
import dev.sololog.storage.time.FakeClock;
import java.net.InetAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** A coordinator on one thread, with a fake clock, a log in memory and topics of its own. */
final class Rig implements TopicCatalog {
    static final String GROUP = "g";
    static final Caller CALLER = new Caller("User:ANONYMOUS", InetAddress.getLoopbackAddress(), "PLAINTEXT", "app");

    final FakeClock clock = new FakeClock();
    final MemoryLog log = new MemoryLog();
    GroupCoordinator groups;

    private final Random random = new Random(1);
    private final Map<String, Topic> byName = new HashMap<>();
    private final Map<UUID, Topic> byId = new HashMap<>();
    private final GroupSettings settings;

    Rig() {
        this(Map.of());
    }

    Rig(Map<String, String> overrides) {
        this(GroupSettings.of(BrokerConfig.of(overrides)));
    }

    Rig(GroupSettings settings) {
        this.settings = settings;
        restart();
    }

    /** The hardest restart: from the last record of each key alone. */
    void restart() {
        log.compact();
        restartUncompacted();
    }

    void restartUncompacted() {
        clock.dropTimers();
        groups = GroupCoordinator.start(
                log, this, new Authorizer(BrokerConfig.of(Map.of()), clock), settings, clock, random);
    }

    /** Creates the topic or grows it. */
    Topic topic(String name, int partitions) {
        UUID id = byName.containsKey(name) ? byName.get(name).id() : new UUID(random.nextLong(), random.nextLong());
        Topic topic = new Topic(name, id, partitions);
        byName.put(name, topic);
        byId.put(id, topic);
        groups.topicsChanged();
        return topic;
    }

    void deleteTopicUnnoticed(String name) {
        byId.remove(byName.remove(name).id());
    }

    void deleteTopic(String name) {
        deleteTopicUnnoticed(name);
        groups.topicsChanged();
    }

    @Override
    public Topic byName(String name) {
        return byName.get(name);
    }

    @Override
    public Topic byId(UUID id) {
        return byId.get(id);
    }

    @Override
    public Collection<Topic> all() {
        return byName.values();
    }

    /** The state of each group. */
    Map<String, String> states() {
        return done(groups.listGroups(CALLER, List.of(), List.of())).stream()
                .collect(Collectors.toMap(ListedGroup::groupId, ListedGroup::groupState));
    }

    String state() {
        return states().get(GROUP);
    }

    static List<Commit> at(String topic, int partition, long offset) {
        return List.of(new Commit(TopicRef.named(topic), partition, offset, -1, ""));
    }

    /** Commits partition 0. */
    ErrorCode commit(MemberRef member, String topic, long offset) {
        CompletableFuture<List<ErrorCode>> answer = groups.commitOffsets(CALLER, member, at(topic, 0, offset), -1);
        return answer.isCompletedExceptionally() ? error(answer) : done(answer).get(0);
    }

    FetchedOffset fetch(String topic, boolean requireStable) {
        TopicRef ref = TopicRef.named(topic);
        return done(groups.fetchOffsets(CALLER, MemberRef.outsider(GROUP), Map.of(ref, Set.of(0)), requireStable))
                .get(ref)
                .get(0);
    }

    long committed(String topic) {
        return fetch(topic, false).offset();
    }

    static <T> T done(CompletableFuture<T> answer) {
        assertThat(answer).isDone();
        return answer.join();
    }

    static ApiException refusal(CompletableFuture<?> answer) {
        assertThat(answer).isCompletedExceptionally();
        return (ApiException) answer.handle((value, failure) -> failure).join();
    }

    static ErrorCode error(CompletableFuture<?> answer) {
        return refusal(answer).error();
    }
}
