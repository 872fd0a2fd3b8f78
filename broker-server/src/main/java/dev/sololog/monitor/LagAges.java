package dev.sololog.monitor;

import dev.sololog.storage.log.LogException;
import dev.sololog.storage.log.LogId;
import dev.sololog.storage.time.Clock;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells lag in time: the age of the first record that a group has not read. That takes a read for each partition that
 * is behind, so what was read is remembered, and one call reads only for so long. Any thread may call it.
 */
public final class LagAges {
    private static final Logger LOG = LoggerFactory.getLogger(LagAges.class);
    private static final long READING_MS = 300;
    private static final int MAX_REMEMBERED = 50_000;
    private static final long ONLY_MARKERS = Long.MAX_VALUE;

    private record Place(LogId log, long offset) {}

    /** What a read found, when the log ended at {@code endOffset}. */
    private record Finding(long timestamp, long endOffset) {
        /** A record may since have come behind the markers. */
        boolean holdsFor(Lag lag) {
            return timestamp != ONLY_MARKERS || endOffset == lag.offsets().highWatermark();
        }
    }

    private final Clock clock;
    private volatile Map<Place, Finding> remembered = Map.of();

    public LagAges(Clock clock) {
        this.clock = clock;
    }

    /** Milliseconds for each lag in order, or -1 where the record could not be read in time or has no timestamp. */
    public long[] of(List<Lag> lags) {
        long deadlineMs = clock.monotonicMs() + READING_MS;
        Map<Place, Finding> known = new HashMap<>();
        long[] agesMs = new long[lags.size()];
        for (int i = 0; i < agesMs.length; i++) {
            Lag lag = lags.get(i);
            if (lag.firstUnread() >= lag.offsets().highWatermark()) {
                continue;
            }
            Place place = new Place(lag.log().id(), lag.firstUnread());
            Finding found = known.getOrDefault(place, remembered.get(place));
            if (found == null || !found.holdsFor(lag)) {
                found = clock.monotonicMs() < deadlineMs ? read(lag) : null;
            }
            if (found != null && known.size() < MAX_REMEMBERED) {
                known.put(place, found);
            }
            agesMs[i] = found == null || found.timestamp() < 0 ? -1 : Math.max(0, clock.wallMs() - found.timestamp());
        }
        remembered = known;
        return agesMs;
    }

    /** The newest time in the first unread batch. Markers are passed over: a group that has read all stays before one. */
    private static @Nullable Finding read(Lag lag) {
        AtomicLong timestamp = new AtomicLong(ONLY_MARKERS);
        try {
            lag.log().reader().scan(lag.firstUnread(), lag.offsets().highWatermark(), scanner -> {
                if (!scanner.header().isControl()) {
                    timestamp.set(scanner.header().maxTimestamp());
                }
                return scanner.header().isControl();
            });
            return new Finding(timestamp.get(), lag.offsets().highWatermark());
        } catch (IOException | LogException e) {
            LOG.debug(
                    "Cannot tell the age of offset {} in {}",
                    lag.firstUnread(),
                    lag.log().name(),
                    e);
            return null;
        }
    }
}
