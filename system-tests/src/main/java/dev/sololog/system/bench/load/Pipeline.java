package dev.sololog.system.bench.load;

import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.record.RecordBatch;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.IntFunction;

/**
 * One connection of a {@link RawProducer}, whose thread owns it. Its requests lie encoded in a ring, so one read takes
 * all the answers that have come and one write replaces them, with nothing allocated, encoded or copied.
 */
final class Pipeline {
    static final int IN_FLIGHT = 5;

    private static final int RECEIVE_BYTES = 4096;

    private final SocketChannel channel;
    private final SelectionKey key;
    private final String topic;
    private final int[] partitions;
    private final long[] nextOffsets;
    private final int recordsPerRequest;
    private final int slots;
    private final int requestBytes;
    private final ByteBuffer ring;
    private final ByteBuffer in = ByteBuffer.allocateDirect(RECEIVE_BYTES);
    /** Where an answer's one partition begins: after length, id, tags, topic count, name and partition count. */
    private final int partitionAt;

    private long issued;
    private long acknowledged;
    private long sentBytes;

    Pipeline(SocketChannel channel, Selector selector, String topic, int[] partitions, short acks, RecordBatch batch)
            throws IOException {
        this.channel = channel;
        this.topic = topic;
        this.partitions = partitions;
        nextOffsets = new long[partitions.length];
        recordsPerRequest = batch.recordCount();
        partitionAt = 4 + 4 + 1 + 1 + (1 + topic.length()) + 1;
        // Enough slots that each request in flight has an id of its own.
        slots = partitions.length * ((IN_FLIGHT + partitions.length - 1) / partitions.length);
        IntFunction<byte[]> request = slot -> Frames.encode(
                Apis.PRODUCE,
                Frames.VERSION,
                slot,
                Frames.produce(topic, partitions[slot % partitions.length], acks, batch));
        requestBytes = request.apply(0).length;
        // The first requests are repeated at the end, so that no write has to wrap.
        ring = ByteBuffer.allocateDirect((slots + IN_FLIGHT) * requestBytes);
        for (int i = 0; i < slots + IN_FLIGHT; i++) {
            ring.put(request.apply(i % slots));
        }
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        key = channel.register(selector, SelectionKey.OP_READ);
    }

    SelectionKey key() {
        return key;
    }

    /** Fills the window with at most this many new requests, and returns how many it took. */
    int send(long allowed) throws IOException {
        int added = (int) Math.min(allowed, IN_FLIGHT - (issued - acknowledged));
        issued += added;
        int unsent = (int) (issued * requestBytes - sentBytes);
        if (unsent > 0) {
            int start = (int) (sentBytes % ((long) slots * requestBytes));
            sentBytes += channel.write(ring.limit(start + unsent).position(start));
            key.interestOps(SelectionKey.OP_READ | (ring.hasRemaining() ? SelectionKey.OP_WRITE : 0));
        }
        return added;
    }

    /** Checks the answers that have come, and returns their number. */
    int receive() throws IOException {
        if (channel.read(in) < 0) {
            throw new EOFException("The broker closed a connection");
        }
        int answers = 0;
        int at = 0;
        while (in.position() - at >= Integer.BYTES && in.position() - at - Integer.BYTES >= in.getInt(at)) {
            check(at);
            at += Integer.BYTES + in.getInt(at);
            answers++;
        }
        in.flip().position(at).compact();
        if (!in.hasRemaining()) {
            throw new IOException("An answer is far longer than an acknowledgement");
        }
        return answers;
    }

    private void check(int at) {
        int slot = (int) (acknowledged % slots);
        int own = slot % partitions.length;
        if (acknowledged == issued || in.getInt(at + 4) != slot || in.getInt(at + partitionAt) != partitions[own]) {
            throw new IllegalStateException("Answer " + acknowledged + " for " + topic + " is not to the next request");
        }
        RawClient.check(in.getShort(at + partitionAt + 4), topic);
        long baseOffset = in.getLong(at + partitionAt + 6);
        if (baseOffset < nextOffsets[own]) {
            throw new IllegalStateException(topic + "-" + partitions[own] + " went back to offset " + baseOffset);
        }
        nextOffsets[own] = baseOffset + recordsPerRequest;
        acknowledged++;
    }
}
