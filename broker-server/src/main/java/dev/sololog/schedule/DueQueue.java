package dev.sololog.schedule;

import java.util.Arrays;

/** The pending records of one partition, earliest due first and ties by offset: a binary heap in flat arrays. */
final class DueQueue {
    private static final int MIN_CAPACITY = 16;

    private long[] dueMs = new long[0];
    private long[] offsets = new long[0];
    private int[] bytes = new int[0];
    private int size;

    int size() {
        return size;
    }

    /** {@code Long.MAX_VALUE} if there is none. */
    long firstDueMs() {
        return size == 0 ? Long.MAX_VALUE : dueMs[0];
    }

    long firstOffset() {
        return offsets[0];
    }

    int firstBytes() {
        return bytes[0];
    }

    /** Looks at every entry. */
    long lowestOffset(long ifEmpty) {
        return Arrays.stream(offsets, 0, size).min().orElse(ifEmpty);
    }

    void add(long due, long offset, int sizeBytes) {
        if (size == offsets.length) {
            resize(size + size / 2);
        }
        int at = size++;
        dueMs[at] = due;
        offsets[at] = offset;
        bytes[at] = sizeBytes;
        for (int parent = (at - 1) / 2; at > 0 && isBefore(at, parent); parent = (at - 1) / 2) {
            swap(at, parent);
            at = parent;
        }
    }

    void removeFirst() {
        swap(0, --size);
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            int earlier = child + 1 < size && isBefore(child + 1, child) ? child + 1 : child;
            if (!isBefore(earlier, at)) {
                break;
            }
            swap(at, earlier);
            at = earlier;
        }
        if (size > MIN_CAPACITY && size < offsets.length / 4) {
            resize(2 * size);
        }
    }

    private boolean isBefore(int a, int b) {
        return dueMs[a] != dueMs[b] ? dueMs[a] < dueMs[b] : offsets[a] < offsets[b];
    }

    private void swap(int a, int b) {
        long due = dueMs[a];
        long offset = offsets[a];
        int sizeBytes = bytes[a];
        dueMs[a] = dueMs[b];
        offsets[a] = offsets[b];
        bytes[a] = bytes[b];
        dueMs[b] = due;
        offsets[b] = offset;
        bytes[b] = sizeBytes;
    }

    private void resize(int wanted) {
        int capacity = Math.max(MIN_CAPACITY, wanted);
        dueMs = Arrays.copyOf(dueMs, capacity);
        offsets = Arrays.copyOf(offsets, capacity);
        bytes = Arrays.copyOf(bytes, capacity);
    }
}
