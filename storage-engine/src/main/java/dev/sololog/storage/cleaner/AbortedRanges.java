package dev.sololog.storage.cleaner;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.segment.AbortedTransaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Tells whether a batch belongs to an aborted transaction. */
final class AbortedRanges {
    private final Map<Long, NavigableMap<Long, Long>> markerByFirstOffset = new HashMap<>();

    AbortedRanges(List<AbortedTransaction> aborted) {
        for (AbortedTransaction transaction : aborted) {
            markerByFirstOffset
                    .computeIfAbsent(transaction.producerId(), producer -> new TreeMap<>())
                    .put(transaction.firstOffset(), transaction.markerOffset());
        }
    }

    boolean contains(RecordBatch batch) {
        NavigableMap<Long, Long> ranges = batch.isTransactional() ? markerByFirstOffset.get(batch.producerId()) : null;
        Map.Entry<Long, Long> range = ranges == null ? null : ranges.floorEntry(batch.baseOffset());
        return range != null && batch.baseOffset() < range.getValue();
    }
}
