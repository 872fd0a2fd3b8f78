package dev.sololog.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.storage.disk.Folder;
import dev.sololog.storage.disk.LocalDisk;
import dev.sololog.storage.memory.MemoryBudget;
import dev.sololog.storage.time.FakeClock;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecentWritesTest {
    private final RecentWrites.Slot slot = new RecentWrites().nextSlot();

    /** Two segments share the slot, and each now and then takes back its last bytes, as after a failed write. */
    @Test
    void whatItGivesIsWhatTheFileHolds() {
        Random random = new Random(1);
        List<Segment> segments = List.of(Segment.stored(home(), 0, null), Segment.stored(home(), 1, null));
        byte[][] files = new byte[2][1 << 23];
        int[] sizes = new int[2];
        int hits = 0;
        for (int step = 0; step < 5000; step++) {
            int which = random.nextInt(50) == 0 ? 1 : 0;
            sizes[which] -= random.nextInt(20) == 0 ? Math.min(sizes[which], random.nextInt(100)) : 0;
            byte[] written = new byte[1 + random.nextInt(random.nextInt(20) == 0 ? 20_000 : 1000)];
            random.nextBytes(written);
            System.arraycopy(written, 0, files[which], sizes[which], written.length);
            slot.add(segments.get(which), ByteBuffer.wrap(written), sizes[which]);
            sizes[which] += written.length;

            int asked = random.nextInt(2);
            int from = Math.max(0, sizes[asked] - random.nextInt(10_000));
            ByteBuffer into = ByteBuffer.allocate(random.nextInt(sizes[asked] - from + 2));
            if (slot.read(segments.get(asked), into, from)) {
                assertThat(from + into.position()).isLessThanOrEqualTo(sizes[asked]);
                assertThat(into.array()).isEqualTo(Arrays.copyOfRange(files[asked], from, from + into.capacity()));
                hits++;
            }
        }
        assertThat(hits).isGreaterThan(500);
    }

    private static SegmentFolder home() {
        FakeClock clock = new FakeClock();
        return new SegmentFolder(
                new Folder(new LocalDisk(), Path.of("unused")),
                new SegmentMemory(MemoryBudget.ofHeap(clock), 100, clock));
    }
}
