package dev.sololog.monitor;

import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogException;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentSummary;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a log takes on disk.
 *
 * @param backlogBytes closed segments that compaction has yet to go through
 */
public record Footprint(long bytes, long backlogBytes) {
    private static final Logger LOG = LoggerFactory.getLogger(Footprint.class);

    /** Waits for the device the first time. One segment that cannot be read, or has just gone, does not hide the rest. */
    public static Footprint of(Log log) {
        List<Segment> segments = log.segments().all();
        long bytes = 0;
        long backlogBytes = 0;
        for (int i = 0; i < segments.size(); i++) {
            try {
                SegmentSummary summary = log.reader().summary(segments.get(i));
                bytes += summary.sizeBytes();
                if (i + 1 < segments.size() && summary.compaction().cleanedOffset() < summary.nextOffset()) {
                    backlogBytes += summary.sizeBytes();
                }
            } catch (IOException | LogException e) {
                LOG.debug("Not counting a segment of {}", log.name(), e);
            }
        }
        return new Footprint(bytes, log.config().cleanup().compact() ? backlogBytes : 0);
    }

    public static Footprint of(Collection<Log> logs) {
        return logs.stream()
                .map(Footprint::of)
                .reduce(
                        new Footprint(0, 0),
                        (a, b) -> new Footprint(a.bytes + b.bytes, a.backlogBytes + b.backlogBytes));
    }
}
