package dev.sololog.system.bench.load;

import dev.sololog.protocol.record.RecordBatch;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** Writes one small record at a time with {@code acks=all}, from a thread of its own, and pauses after each. */
public final class LoneWriter implements AutoCloseable {
    private final Histogram nanos = new Histogram(3);
    private final CompletableFuture<Void> writing;
    private volatile boolean stopped;

    /** The pauses are random, up to the one given, so that the writer does not fall into step with the broker. */
    public LoneWriter(InetSocketAddress broker, String topic, Duration maxPause) {
        writing = CompletableFuture.runAsync(
                () -> write(broker, topic, maxPause), task -> new Thread(task, "lone-writer").start());
    }

    private void write(InetSocketAddress broker, String topic, Duration maxPause) {
        RecordBatch record = Batches.of(1, 100);
        Random random = new Random(1);
        try (RawClient client = new RawClient(broker)) {
            do {
                long startNanos = System.nanoTime();
                RawClient.check(client.tryProduce(topic, 0, (short) Shape.ACKS_ALL, record), topic);
                nanos.recordValue(System.nanoTime() - startNanos);
                LockSupport.parkNanos(random.nextLong(maxPause.toNanos()));
            } while (!stopped);
        }
    }

    /** Returns the nanoseconds that each acknowledgement took. */
    public Histogram stop() {
        close();
        return nanos;
    }

    @Override
    public void close() {
        stopped = true;
        writing.join();
    }
}
