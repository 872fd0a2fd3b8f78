package dev.sololog.system.bench.lab;

import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.report.Numbers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** What the disk can do with no broker in the way. */
public final class DiskProbe {
    private static final int PAGE_BYTES = 4096;
    private static final int BLOCK_BYTES = 1024 * 1024;
    private static final int BANDWIDTH_PASSES = 5;

    private DiskProbe() {}

    /** One sentence. */
    public static String describe(Path folder, Plan plan) throws IOException {
        Path file = folder.resolve("disk-probe");
        Duration time = plan.time().dividedBy(8);
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            double appends = syncsPerSecond(channel, time, Long.MAX_VALUE);
            double overwrites = syncsPerSecond(channel, time, channel.size());
            // The best pass: a virtual machine is slow to fill memory that it has not used lately, whatever its disk.
            double bandwidth = 0;
            for (int pass = 0; pass < BANDWIDTH_PASSES; pass++) {
                bandwidth = Math.max(bandwidth, syncedMbPerSecond(channel.truncate(0), plan.scaled(Plan.GB)));
            }
            return "The disk syncs %s appends of 4 KiB a second, or %s overwrites, and writes %s MB/s synced."
                    .formatted(Numbers.text(appends), Numbers.text(overwrites), Numbers.text(bandwidth));
        }
    }

    private static double syncsPerSecond(FileChannel channel, Duration time, long wrapAtBytes) throws IOException {
        ByteBuffer page = ByteBuffer.allocateDirect(PAGE_BYTES).put(Batches.value(PAGE_BYTES));
        long startNanos = System.nanoTime();
        long syncs = 0;
        do {
            channel.write(page.clear(), syncs++ * PAGE_BYTES % wrapAtBytes);
            channel.force(false);
        } while (System.nanoTime() - startNanos < time.toNanos());
        return syncs * 1e9 / (System.nanoTime() - startNanos);
    }

    private static double syncedMbPerSecond(FileChannel channel, long bytes) throws IOException {
        ByteBuffer block = ByteBuffer.allocateDirect(BLOCK_BYTES).put(Batches.value(BLOCK_BYTES));
        long startNanos = System.nanoTime();
        long written = 0;
        while (written < bytes) {
            written += channel.write(block.clear(), written);
        }
        channel.force(false);
        return written * 1e3 / (System.nanoTime() - startNanos);
    }
}
