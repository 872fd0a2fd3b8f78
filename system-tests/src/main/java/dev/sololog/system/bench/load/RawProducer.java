package dev.sololog.system.bench.load;

import dev.sololog.protocol.record.RecordBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps five pre-encoded Produce requests in flight on each connection, from the one thread that owns it. It shares
 * the machine with the broker, so it does as little as it can while still checking every acknowledgement.
 */
public final class RawProducer implements AutoCloseable {
    private final List<SocketChannel> channels = new ArrayList<>();
    private final List<Pipeline> pipelines = new ArrayList<>();
    private final Consumer<SelectionKey> onReady = this::serve;
    private final Selector selector;
    private final int batchBytes;
    private long allowed;
    private long issued;
    private long acknowledged;

    public RawProducer(InetSocketAddress broker, String topic, Shape shape) throws IOException {
        this(broker, topic, shape, Batches.of(shape.records(), shape.valueBytes()));
    }

    public RawProducer(InetSocketAddress broker, String topic, Shape shape, RecordBatch batch) throws IOException {
        batchBytes = batch.sizeInBytes();
        selector = Selector.open();
        try {
            for (int i = 0; i < shape.connections(); i++) {
                SocketChannel channel = SocketChannel.open(broker);
                channels.add(channel);
                Pipeline pipeline =
                        new Pipeline(channel, selector, topic, shape.partitionsOf(i), (short) shape.acks(), batch);
                pipeline.key().attach(pipeline);
                pipelines.add(pipeline);
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Sends until the time or the bytes are spent, then waits for every answer. Returns the number of requests. */
    public long run(Duration time, long maxBytes) throws IOException {
        long endNanos = System.nanoTime() + time.toNanos();
        long before = acknowledged;
        allowed = Math.max(1, maxBytes / batchBytes);
        for (Pipeline pipeline : pipelines) {
            send(pipeline);
        }
        while (acknowledged < issued) {
            if (selector.select(onReady, Frames.TIMEOUT_MS) == 0) {
                throw new IOException(
                        (issued - acknowledged) + " requests had no answer in " + Frames.TIMEOUT_MS + " ms");
            }
            if (System.nanoTime() - endNanos > 0) {
                allowed = 0;
            }
        }
        return acknowledged - before;
    }

    /** Requests, over all runs. */
    public long acknowledged() {
        return acknowledged;
    }

    private void serve(SelectionKey key) {
        Pipeline pipeline = (Pipeline) key.attachment();
        try {
            if (key.isReadable()) {
                acknowledged += pipeline.receive();
            }
            send(pipeline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void send(Pipeline pipeline) throws IOException {
        int sent = pipeline.send(allowed);
        allowed -= sent;
        issued += sent;
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (SocketChannel channel : channels) {
            channel.close();
        }
    }
}
