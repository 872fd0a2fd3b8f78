package dev.sololog.protocol.record;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The memory that inflating needs, owned by whoever borrowed it. Making it afresh costs more than inflating a typical
 * batch, so a few are kept for reuse. They carry nothing from one batch to the next.
 */
final class Workspace {
    static final int CHUNK_BYTES = 64 << 10;

    private static final int MAX_KEPT_BYTES = 1 << 20;
    private static final BlockingQueue<Workspace> IDLE = new ArrayBlockingQueue<>(8);

    private byte[] input = {};
    private byte[] output = new byte[CHUNK_BYTES];
    private @Nullable ZstdDecompressCtx zstd;

    private Workspace() {}

    static Workspace borrow() {
        Workspace idle = IDLE.poll();
        return idle == null ? new Workspace() : idle;
    }

    /** An array of at least the given size. Growing it loses its content. */
    byte[] input(int size) {
        if (input.length < size) {
            input = new byte[size];
        }
        return input;
    }

    /** An array of at least the given size. Growing it loses its content. */
    byte[] output(int size) {
        if (output.length < size) {
            output = new byte[size];
        }
        return output;
    }

    ZstdDecompressCtx zstd() {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        return zstd;
    }

    /** Zstd's window takes up as much memory as has passed through it, so a large batch ends a workspace's life. */
    void giveBack(long inflatedBytes) {
        boolean small = Math.max(inflatedBytes, Math.max(input.length, output.length)) <= MAX_KEPT_BYTES;
        boolean kept = small && IDLE.offer(this);
        if (!kept && zstd != null) {
            zstd.close();
        }
    }
}
