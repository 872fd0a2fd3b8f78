package dev.sololog.group;

import static java.util.Objects.requireNonNullElse;

import dev.sololog.group.TopicCatalog.Topic;
import dev.sololog.protocol.ApiException;
import dev.sololog.state.StateRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes offsets that have expired or whose topic is gone, and groups that are left with nothing. */
final class OffsetExpiry {
    private static final Logger LOG = LoggerFactory.getLogger(OffsetExpiry.class);
    /** Requests get the lock between turns. */
    private static final int GROUPS_PER_TURN = 50;

    private final GroupStore store;
    private final Topics topics;
    private final GroupSettings.Offsets settings;
    private final Turns turns;

    OffsetExpiry(GroupStore store, Topics topics, GroupSettings.Offsets settings, Turns turns) {
        this.store = store;
        this.topics = topics;
        this.settings = settings;
        this.turns = turns;
    }

    void start() {
        dropDeletedTopics();
        scheduleSweep();
    }

    /** Reads already pass over these offsets, so what cannot be removed now can wait for a sweep. */
    void dropDeletedTopics() {
        Map<UUID, String> deleted = new HashMap<>();
        store.committedTopics().forEach((id, name) -> {
            if (topics.byId(id) == null) {
                deleted.put(id, name);
            }
        });
        if (deleted.isEmpty()) {
            return;
        }
        store.committedTopics().keySet().removeAll(deleted.keySet());
        for (Group group : store.all()) {
            List<StateRecord> records = new ArrayList<>();
            deleted.forEach((id, name) -> group.offsets.forEachOf(name, (key, stored) -> {
                if (stored.topicId().equals(id) && !group.offsets.isStaged(key)) {
                    records.add(key.removal(group));
                }
            }));
            tryWrite(group, records);
        }
    }

    private void scheduleSweep() {
        turns.schedule(settings.checkIntervalMs(), () -> sweep(store.all().iterator()));
    }

    private void sweep(Iterator<Group> groups) {
        for (int i = 0; i < GROUPS_PER_TURN && groups.hasNext(); i++) {
            expire(groups.next());
        }
        if (groups.hasNext()) {
            turns.schedule(1, () -> sweep(groups));
        } else {
            scheduleSweep();
        }
    }

    private void expire(Group group) {
        Membership<?> membership = group.membership();
        Predicate<Topic> subscribed = requireNonNullElse(membership.subscribedTopics(), topic -> true);
        long nowMs = turns.clock().wallMs();
        List<StateRecord> records = new ArrayList<>();
        group.offsets.forEach((key, stored) -> {
            Topic topic = topics.byId(stored.topicId());
            boolean obsolete = topic == null
                    || (!subscribed.test(topic)
                            && stored.isExpired(nowMs, membership.emptySinceMs(), settings.retentionMs()));
            if (obsolete && !group.offsets.isStaged(key)) {
                records.add(key.removal(group));
            }
        });
        if (tryWrite(group, records)) {
            LOG.info("Group {}: {} offsets have expired", group, records.size());
        }
        if (membership.isEmpty() && group.offsets.isEmpty()) {
            tryWrite(group, group.removal());
        }
    }

    /** Returns whether anything was written. */
    private boolean tryWrite(Group group, List<StateRecord> records) {
        try {
            store.write(group, records);
            return !records.isEmpty();
        } catch (ApiException e) {
            LOG.debug("Group {} keeps its old offsets until the next sweep", group, e);
            return false;
        }
    }
}
