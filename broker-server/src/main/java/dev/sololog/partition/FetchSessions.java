package dev.sololog.partition;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.storage.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The fetch sessions, bounded in number and in the partitions that they hold together. A consumer that finds no room
 * goes on with full fetches. Guarded by its own monitor.
 */
public final class FetchSessions {
    private static final int OPEN_EPOCH = 0;
    private static final int NO_SESSION_EPOCH = -1;

    private static final int MAX_PARTITIONS = 200_000;
    private static final int NAME_CHARS_PER_PARTITION = 64;
    private static final long EVICTABLE_AFTER_MS = 120_000;

    /** A request's session, if it has one, and all that it wants. */
    public record Context(@Nullable FetchSession session, List<Want> wants) {}

    private record Entry(FetchSession session, int partitions, long usedMs) {}

    private final int maxSessions;
    private final Clock clock;
    private final RandomGenerator random;
    /** Least recently used first. */
    private final Map<Integer, Entry> sessions = new LinkedHashMap<>();

    private int partitions;

    public FetchSessions(int maxSessions, Clock clock, RandomGenerator random) {
        this.maxSessions = maxSessions;
        this.clock = clock;
        this.random = random;
    }

    /** Opens, continues or closes a session as the epoch says. Throws if the consumer must start again. */
    public Context resolve(int id, int epoch, List<Want> named, List<PartitionRef> forgotten) {
        if (epoch == NO_SESSION_EPOCH && id == 0) {
            return new Context(null, named);
        }
        FetchSession session =
                epoch == OPEN_EPOCH || epoch == NO_SESSION_EPOCH ? replace(id, epoch, weightOf(named)) : find(id);
        if (session == null) {
            return new Context(null, named);
        }
        List<Want> wants = session.advance(epoch, named, epoch == OPEN_EPOCH ? List.of() : forgotten);
        keep(session, weightOf(wants));
        return new Context(session, wants);
    }

    /** A session keeps the names that it is given, so a long one counts as several partitions. */
    private static int weightOf(List<Want> wants) {
        long weight = 0;
        for (Want want : wants) {
            weight += 1 + want.source().topicName().length() / NAME_CHARS_PER_PARTITION;
        }
        return (int) Math.min(weight, MAX_PARTITIONS + 1);
    }

    private synchronized @Nullable FetchSession replace(int oldId, int epoch, int size) {
        remove(oldId);
        if (epoch == NO_SESSION_EPOCH || size == 0) {
            return null;
        }
        while (!sessions.isEmpty()) {
            Entry oldest = sessions.values().iterator().next();
            if (clock.monotonicMs() - oldest.usedMs() < EVICTABLE_AFTER_MS || hasRoomFor(size)) {
                break;
            }
            remove(oldest.session().id());
        }
        int id;
        do {
            id = random.nextInt(1, Integer.MAX_VALUE);
        } while (sessions.containsKey(id));
        return hasRoomFor(size) ? new FetchSession(id) : null;
    }

    private boolean hasRoomFor(int size) {
        return sessions.size() < maxSessions && partitions + size <= MAX_PARTITIONS;
    }

    private synchronized FetchSession find(int id) {
        Entry entry = sessions.get(id);
        if (entry == null) {
            throw new ApiException(ErrorCode.FETCH_SESSION_ID_NOT_FOUND, "There is no fetch session " + id + ".");
        }
        return entry.session();
    }

    /** A session that has outgrown the bound serves this request and is then forgotten. */
    private synchronized void keep(FetchSession session, int size) {
        remove(session.id());
        if (hasRoomFor(size)) {
            sessions.put(session.id(), new Entry(session, size, clock.monotonicMs()));
            partitions += size;
        }
    }

    private void remove(int id) {
        Entry removed = sessions.remove(id);
        partitions -= removed == null ? 0 : removed.partitions();
    }
}
