package dev.sololog.storage.segment;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the last small writes to segments, so that the journal and the readers at the end of a log need no system
 * call to get them back. Its size is fixed: segments share the slots, and a copy that is lost costs only that call.
 */
final class RecentWrites {
    private static final int SLOTS = 128;
    private static final int SLOT_BYTES = 16 * 1024;

    private final List<Slot> slots = Stream.generate(Slot::new).limit(SLOTS).toList();
    private final AtomicInteger handedOut = new AtomicInteger();

    /** In turn, so that the partitions of a topic do not share. */
    Slot nextSlot() {
        return slots.get(Math.floorMod(handedOut.getAndIncrement(), SLOTS));
    }

    /** Adjoining bytes of the segment that was written last. Guarded by its own monitor. */
    static final class Slot {
        private @Nullable Segment owner;
        /** Holds the bytes up to its position. */
        private ByteBuffer bytes = ByteBuffer.allocate(0);

        private long endPosition;

        /** Notes that the buffer's remaining bytes are now in the file at that position. */
        synchronized void add(Segment segment, ByteBuffer written, long position) {
            int length = written.remaining();
            if (length > SLOT_BYTES / 2) {
                forget(segment);
                return;
            }
            if (bytes.capacity() == 0) {
                bytes = ByteBuffer.allocateDirect(SLOT_BYTES);
            }
            if (!segment.equals(owner) || position != endPosition) {
                bytes.clear();
            } else if (bytes.remaining() < length) {
                bytes.flip().position(bytes.limit() - SLOT_BYTES / 2).compact();
            }
            bytes.put(written);
            owner = segment;
            endPosition = position + length;
        }

        /** Fills the buffer, or leaves it alone and returns false. */
        synchronized boolean read(Segment segment, ByteBuffer into, long position) {
            long from = bytes.position() - (endPosition - position);
            int length = into.remaining();
            if (!segment.equals(owner) || from < 0 || position + length > endPosition) {
                return false;
            }
            into.put(into.position(), bytes, (int) from, length).position(into.limit());
            return true;
        }

        synchronized void forget(Segment segment) {
            if (segment.equals(owner)) {
                owner = null;
            }
        }
    }
}
