package dev.sololog.group;

import dev.sololog.storage.time.Clock;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Member ids that were handed out but have not joined yet. They belong to no group, so a client that takes one and
 * vanishes holds nobody up. A client whose id has lapsed, or was pushed out, is told so and asks for another.
 */
final class PendingIds {
    static final int CAPACITY = 10_000;

    private record Pending(String groupId, long lapsesMs) {}

    private final Map<String, Pending> oldestFirst = new LinkedHashMap<>();
    private final Clock clock;

    PendingIds(Clock clock) {
        this.clock = clock;
    }

    void add(String groupId, String memberId, int timeoutMs) {
        Iterator<Pending> oldest = oldestFirst.values().iterator();
        while (oldest.hasNext() && (hasLapsed(oldest.next()) || oldestFirst.size() >= CAPACITY)) {
            oldest.remove();
        }
        oldestFirst.put(memberId, new Pending(groupId, clock.monotonicMs() + timeoutMs));
    }

    /** Uses the id up, and returns whether it was good. */
    boolean take(String groupId, String memberId) {
        Pending pending = oldestFirst.remove(memberId);
        return pending != null && pending.groupId().equals(groupId) && !hasLapsed(pending);
    }

    private boolean hasLapsed(Pending pending) {
        return pending.lapsesMs() <= clock.monotonicMs();
    }
}
