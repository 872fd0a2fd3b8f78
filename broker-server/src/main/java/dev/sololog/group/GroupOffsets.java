package dev.sololog.group;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One group's offsets, and those that open transactions have staged. Of two records for one partition the later in the
 * log wins, whenever their transactions end: that is the one that compaction keeps.
 */
final class GroupOffsets {
    private record Entry(StoredOffset stored, long logOffset) {}

    private final NavigableMap<OffsetKey, Entry> committed = new TreeMap<>();
    private final Map<Long, Map<OffsetKey, Entry>> stagedByProducer = new HashMap<>();

    private long bytes;

    /** A rough figure for the heap that they take, committed and staged. */
    long bytes() {
        return bytes;
    }

    /** What putting this offset, or removing it if null, would add to {@link #bytes}. */
    long growth(OffsetKey key, @Nullable StoredOffset stored) {
        return bytesOf(key, stored) - bytesOf(key, get(key));
    }

    /**
     * What staging this offset needs of the bound. One transaction at a time may count on the room of the offset that it
     * will replace, so that at the bound offsets still move.
     */
    long stagedGrowth(long producerId, OffsetKey key, StoredOffset stored) {
        Entry own = stagedByProducer.getOrDefault(producerId, Map.of()).get(key);
        if (own != null) {
            return bytesOf(key, stored) - bytesOf(key, own.stored());
        }
        return isStaged(key) ? bytesOf(key, stored) : growth(key, stored);
    }

    private static long bytesOf(OffsetKey key, @Nullable StoredOffset stored) {
        return stored == null
                ? 0
                : 256L + key.topic().length() + stored.metadata().length();
    }

    boolean isEmpty() {
        return committed.isEmpty() && stagedByProducer.isEmpty();
    }

    @Nullable
    StoredOffset get(OffsetKey key) {
        Entry entry = committed.get(key);
        return entry == null ? null : entry.stored();
    }

    boolean isStaged(OffsetKey key) {
        return stagedByProducer.values().stream().anyMatch(staged -> staged.containsKey(key));
    }

    /** Committed and staged alike. */
    NavigableSet<OffsetKey> keys() {
        NavigableSet<OffsetKey> keys = new TreeSet<>(committed.navigableKeySet());
        stagedByProducer.values().forEach(staged -> keys.addAll(staged.keySet()));
        return keys;
    }

    void forEach(BiConsumer<OffsetKey, StoredOffset> action) {
        committed.forEach((key, entry) -> action.accept(key, entry.stored()));
    }

    void forEachOf(String topic, BiConsumer<OffsetKey, StoredOffset> action) {
        committed
                .subMap(new OffsetKey(topic, 0), true, new OffsetKey(topic, Integer.MAX_VALUE), true)
                .forEach((key, entry) -> action.accept(key, entry.stored()));
    }

    void put(OffsetKey key, StoredOffset stored, long logOffset) {
        bytes += growth(key, stored);
        committed.put(key, new Entry(stored, logOffset));
    }

    void remove(OffsetKey key) {
        bytes += growth(key, null);
        committed.remove(key);
        stagedByProducer.values().forEach(staged -> unstage(key, staged.remove(key)));
        stagedByProducer.values().removeIf(Map::isEmpty);
    }

    void stage(long producerId, OffsetKey key, StoredOffset stored, long logOffset) {
        Map<OffsetKey, Entry> staged = stagedByProducer.computeIfAbsent(producerId, id -> new HashMap<>());
        bytes += bytesOf(key, stored);
        unstage(key, staged.put(key, new Entry(stored, logOffset)));
    }

    private void unstage(OffsetKey key, @Nullable Entry entry) {
        bytes -= entry == null ? 0 : bytesOf(key, entry.stored());
    }

    void endTransaction(long producerId, boolean commit) {
        Map<OffsetKey, Entry> staged = stagedByProducer.remove(producerId);
        if (staged != null) {
            staged.forEach((key, entry) -> {
                unstage(key, entry);
                Entry current = committed.get(key);
                if (commit && (current == null || current.logOffset() < entry.logOffset())) {
                    put(key, entry.stored(), entry.logOffset());
                }
            });
        }
    }
}
