package dev.sololog.monitor;

import dev.sololog.storage.log.LogException;
import dev.sololog.storage.log.LogId;
import dev.sololog.storage.time.Clock;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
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

    private record Place(LogId log, long offset) {}

    private final Clock clock;
    private volatile Map<Place, Long> remembered = Map.of();

    public LagAges(Clock clock) {
        this.clock = clock;
    }

    /** Milliseconds for each lag in order, or -1 where there was no time to look or the record has no timestamp. */
    public long[] of(List<Lag> lags) {
        long deadlineMs = clock.monotonicMs() + READING_MS;
        Map<Place, Long> known = new HashMap<>();
        long[] agesMs = new long[lags.size()];
        for (int i = 0; i < agesMs.length; i++) {
            Lag lag = lags.get(i);
            if (lag.firstUnread() >= lag.offsets().highWatermark()) {
                continue;
            }
            Place place = new Place(lag.log().id(), lag.firstUnread());
            Long timestamp = known.getOrDefault(place, remembered.get(place));
            if (timestamp == null && clock.monotonicMs() < deadlineMs) {
                timestamp = timestampOf(lag);
            }
            if (timestamp != null && known.size() < MAX_REMEMBERED) {
                known.put(place, timestamp);
            }
            agesMs[i] = timestamp == null || timestamp < 0 ? -1 : Math.max(0, clock.wallMs() - timestamp);
        }
        remembered = known;
        return agesMs;
    }

    /** The newest time in the first unread batch. Markers are passed over: a group that has read all stays before one. */
    private static long timestampOf(Lag lag) {
        AtomicLong timestamp = new AtomicLong(Long.MAX_VALUE);
        try {
            lag.log().reader().scan(lag.firstUnread(), lag.offsets().highWatermark(), scanner -> {
                if (!scanner.header().isControl()) {
                    timestamp.set(scanner.header().maxTimestamp());
                }
                return scanner.header().isControl();
            });
            return timestamp.get();
        } catch (IOException | LogException e) {
            LOG.debug(
                    "Cannot tell the age of offset {} in {}",
                    lag.firstUnread(),
                    lag.log().name(),
                    e);
            return -1;
        }
    }
}
