package dev.sololog.system.bench.load;

import dev.sololog.protocol.Api;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.Message;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.FetchResponse;
import dev.sololog.protocol.message.ListOffsetsRequest;
import dev.sololog.protocol.message.MetadataRequest;
import dev.sololog.protocol.record.BufferRecords;
import dev.sololog.protocol.record.RecordBatch;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One connection with one request at a time, and none of a real client's start-up, back-off or copying. An error in an
 * answer is an {@link IllegalStateException}. One thread owns it.
 */
public final class RawClient implements AutoCloseable {
    public static final int FETCH_BYTES = 1024 * 1024;

    private static final short LIST_OFFSETS_VERSION = 7;
    private static final long LATEST = -1;

    private final ByteBuffer in = ByteBuffer.allocateDirect(2 * FETCH_BYTES);
    private final SocketChannel channel;
    private final Selector selector;
    private final SelectionKey key;
    private int correlationId;

    public RawClient(InetSocketAddress broker) {
        try {
            channel = SocketChannel.open(broker);
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            selector = Selector.open();
            key = channel.register(selector, SelectionKey.OP_READ);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks for a topic as a producer does, which creates it if it is missing. */
    public void lookUp(String topic) {
        var wanted = new MetadataRequest.MetadataRequestTopic().name(topic);
        call(Apis.METADATA, Frames.VERSION, new MetadataRequest().topics(List.of(wanted)));
    }

    /** Appends with {@code acks=1}. */
    public void produce(String topic, int partition, RecordBatch batch) {
        check(tryProduce(topic, partition, (short) 1, batch), topic);
    }

    /** Returns the broker's error code. */
    public short tryProduce(String topic, int partition, short acks, RecordBatch batch) {
        var response = call(Apis.PRODUCE, Frames.VERSION, Frames.produce(topic, partition, acks, batch));
        return response.responses().get(0).partitionResponses().get(0).errorCode();
    }

    /** Whether the broker serves all these partitions yet. */
    public boolean serves(String topic, int fromPartition, int toPartition) {
        var partitions = IntStream.range(fromPartition, toPartition)
                .mapToObj(index -> new ListOffsetsRequest.ListOffsetsPartition()
                        .partitionIndex(index)
                        .timestamp(LATEST))
                .toList();
        var request = new ListOffsetsRequest()
                .replicaId(-1)
                .topics(List.of(
                        new ListOffsetsRequest.ListOffsetsTopic().name(topic).partitions(partitions)));
        var answers = call(Apis.LIST_OFFSETS, LIST_OFFSETS_VERSION, request)
                .topics()
                .get(0)
                .partitions();
        return answers.size() == partitions.size() && answers.stream().allMatch(answer -> answer.errorCode() == 0);
    }

    /**
     * Fetches once, and shows each whole batch to the visitor, which must not keep it.
     *
     * @return the offset to fetch next, which is the one given at the end of the log
     */
    public long fetch(String topic, int partition, long offset, int maxBytes, Consumer<RecordBatch> visitor) {
        return visit(
                call(Apis.FETCH, Frames.VERSION, Frames.fetch(topic, partition, offset, maxBytes)),
                topic,
                offset,
                visitor);
    }

    static long visit(FetchResponse response, String topic, long offset, Consumer<RecordBatch> visitor) {
        check(response.errorCode(), topic);
        var data = response.responses().get(0).partitions().get(0);
        check(data.errorCode(), topic);
        return data.records() instanceof BufferRecords records ? visit(records.bytes(), offset, visitor) : offset;
    }

    private static long visit(ByteBuffer bytes, long offset, Consumer<RecordBatch> visitor) {
        long next = offset;
        int index = bytes.position();
        while (bytes.limit() - index >= RecordBatch.HEADER_BYTES) {
            RecordBatch batch = RecordBatch.at(bytes, index);
            if (!batch.hasPlausibleHeader() || batch.lastOffset() < next) {
                throw new IllegalStateException("A fetch at " + next + " returned " + batch);
            }
            if (batch.sizeInBytes() > bytes.limit() - index) {
                break;
            }
            visitor.accept(batch);
            next = batch.nextOffset();
            index += batch.sizeInBytes();
        }
        return next;
    }

    /** Reads a partition from its start, checks every CRC, and counts the records in batches below an offset. */
    public long count(String topic, int partition, long belowOffset) {
        long[] count = {0};
        long offset;
        long next = 0;
        do {
            offset = next;
            next = fetch(topic, partition, offset, FETCH_BYTES, batch -> {
                if (!batch.hasValidCrc()) {
                    throw new IllegalStateException(topic + "-" + partition + " has a bad CRC in " + batch);
                }
                count[0] += batch.baseOffset() < belowOffset ? batch.recordCount() : 0;
            });
        } while (next > offset && next < belowOffset);
        return count[0];
    }

    @Override
    public void close() {
        try (channel;
                selector) {
            key.cancel();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void check(short errorCode, String topic) {
        if (errorCode != 0) {
            throw new IllegalStateException("The broker answered " + ErrorCode.of(errorCode) + " for " + topic);
        }
    }

    <Q extends Message, R extends Message> R call(Api<Q, R> api, short version, Q request) {
        try {
            send(ByteBuffer.wrap(Frames.encode(api, version, ++correlationId, request)));
            receive();
        } catch (IOException e) {
            throw new UncheckedIOException(api.name() + " failed", e);
        }
        return Frames.decode(api, version, correlationId, in.flip());
    }

    private void send(ByteBuffer frame) throws IOException {
        channel.write(frame);
        while (frame.hasRemaining()) {
            await(SelectionKey.OP_WRITE);
            channel.write(frame);
        }
    }

    private void receive() throws IOException {
        in.clear();
        while (!Frames.isWhole(in)) {
            if (!in.hasRemaining()) {
                throw new IOException("An answer of " + in.getInt(0) + " bytes is more than was asked for");
            }
            await(SelectionKey.OP_READ);
            if (channel.read(in) < 0) {
                throw new EOFException("The broker closed the connection");
            }
        }
    }

    private void await(int operation) throws IOException {
        key.interestOps(operation);
        if (selector.select(ready -> {}, Frames.TIMEOUT_MS) == 0) {
            throw new IOException("The broker was silent for " + Frames.TIMEOUT_MS + " ms");
        }
    }
}
