package dev.sololog.group;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sololog.group.TopicCatalog.Topic;
import dev.sololog.group.assign.Assignor;
import dev.sololog.group.assign.Partition;
import dev.sololog.group.assign.Subscriber;
import dev.sololog.security.Caller;
import dev.sololog.state.StateRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Computes what each member of one consumer group should own, when members or topics have changed. */
final class Targets {
    /** About 10 ms of the most costly matching, or some thousands of topics under a usual regex. */
    private static final int REGEX_STEPS_PER_TURN = 1_000_000;

    private final Group group;
    private final GroupStore store;
    private final Topics topics;
    private final List<Assignor> assignors;
    private final Map<String, TopicPattern> patterns = new HashMap<>();
    /** By member id, who has sent its heartbeats since the start, if there are ACLs. */
    private final Map<String, Caller> callers = new HashMap<>();

    private long seenTopicsVersion = -1;

    Targets(Group group, GroupStore store, Topics topics, List<Assignor> assignors) {
        this.group = group;
        this.store = store;
        this.topics = topics;
        this.assignors = assignors;
    }

    /** A member's regex matches only the topics that its caller may see. */
    void noteCaller(String memberId, Caller caller) {
        if (topics.authorizer().isOn()
                && !caller.equals(callers.put(memberId, caller))
                && !group.consumer
                        .members
                        .require(memberId, null)
                        .subscription()
                        .regex()
                        .isEmpty()) {
            seenTopicsVersion = -1;
        }
    }

    /** Returns false if regexes are still being matched. The old targets stand meanwhile. */
    boolean refresh() {
        ConsumerState state = group.consumer.state();
        if (!state.needsTargets() && seenTopicsVersion == topics.version()) {
            return true;
        }
        if (!matchRegexes()) {
            return false;
        }
        Assignor assignor = electAssignor();
        Map<UUID, Integer> partitionCounts = new HashMap<>();
        List<Subscriber> subscribers = subscribers(partitionCounts);
        Map<String, NavigableSet<Partition>> targets = assignor.assign(subscribers, partitionCounts);
        List<StateRecord> records = new ArrayList<>();
        for (Subscriber member : subscribers) {
            Set<Partition> target = requireNonNull(targets.get(member.id()));
            if (!target.equals(member.previous())) {
                records.add(ConsumerMember.targetRecord(group, member.id(), target));
            }
        }
        if (state.needsTargets() || !records.isEmpty()) {
            records.add(state.assignedBy(assignor).toRecord(group));
            store.writeMembership(group, records);
        }
        seenTopicsVersion = topics.version();
        return true;
    }

    private boolean matchRegexes() {
        Set<String> regexes = new LinkedHashSet<>();
        group.consumer
                .members
                .all()
                .forEach(member -> regexes.add(member.subscription().regex()));
        regexes.remove("");
        patterns.keySet().retainAll(regexes);
        int steps = REGEX_STEPS_PER_TURN;
        for (String regex : regexes) {
            steps = patterns.computeIfAbsent(regex, TopicPattern::new).catchUp(topics.snapshot(), steps);
            if (steps <= 0) {
                return false;
            }
        }
        return true;
    }

    /** The one that most members name; among equals, the first in the broker's list. */
    private Assignor electAssignor() {
        Map<String, Integer> votes = new HashMap<>();
        group.consumer
                .members
                .all()
                .forEach(member -> votes.merge(member.subscription().assignor(), 1, Integer::sum));
        return Collections.max(assignors, Comparator.comparingInt(each -> votes.getOrDefault(each.toString(), 0)));
    }

    /** Also notes the size of each topic that they want. */
    private List<Subscriber> subscribers(Map<UUID, Integer> partitionCounts) {
        record Interest(List<String> names, String regex, String memberWithOwnView) {}
        callers.keySet().removeIf(id -> group.consumer.members.get(id) == null);
        // Members mostly want the same, so each interest is looked up once.
        Map<Interest, Set<UUID>> resolved = new HashMap<>();
        List<Subscriber> subscribers = new ArrayList<>();
        for (ConsumerMember member : group.consumer.members.all()) {
            String regex = member.subscription().regex();
            boolean ownView = topics.authorizer().isOn() && !regex.isEmpty();
            Set<UUID> wanted = resolved.computeIfAbsent(
                    new Interest(member.subscription().topics(), regex, ownView ? member.id() : ""),
                    interest -> resolve(interest.names(), regex, viewOf(member), partitionCounts));
            String rank = requireNonNullElse(member.instanceId(), member.id());
            subscribers.add(new Subscriber(member.id(), rank, wanted, member.target()));
        }
        return subscribers;
    }

    /** Until a member's first heartbeat after a restart, it keeps the topics that it had. */
    private Predicate<Topic> viewOf(ConsumerMember member) {
        if (!topics.authorizer().isOn()) {
            return topic -> true;
        }
        Caller caller = callers.get(member.id());
        if (caller != null) {
            return topic -> topics.isVisible(caller, topic.name());
        }
        Set<UUID> had = Partition.byTopic(member.target()).keySet();
        return topic -> had.contains(topic.id());
    }

    private Set<UUID> resolve(
            List<String> names, String regex, Predicate<Topic> visible, Map<UUID, Integer> partitionCounts) {
        Set<UUID> ids = new HashSet<>();
        Consumer<@Nullable Topic> add = topic -> {
            if (topic != null) {
                ids.add(topic.id());
                partitionCounts.put(topic.id(), topic.partitions());
            }
        };
        names.forEach(name -> add.accept(topics.byName(name)));
        if (!regex.isEmpty()) {
            requireNonNull(patterns.get(regex)).matched().stream()
                    .map(topics::byId)
                    .filter(topic -> topic != null && visible.test(topic))
                    .forEach(add);
        }
        return ids;
    }
}
