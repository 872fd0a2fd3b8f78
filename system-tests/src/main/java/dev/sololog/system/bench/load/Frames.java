package dev.sololog.system.bench.load;

import dev.sololog.protocol.Api;
import dev.sololog.protocol.Message;
import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.protocol.message.FetchRequest;
import dev.sololog.protocol.message.ProduceRequest;
import dev.sololog.protocol.record.BufferRecords;
import dev.sololog.protocol.record.RecordBatch;
import java.nio.ByteBuffer;
import java.util.List;

/** Encodes whole requests and decodes whole answers, length and header included. */
final class Frames {
    /** Of Produce, Fetch and Metadata alike: flexible, as today's clients send, and the last to name topics. */
    static final short VERSION = 12;

    static final int TIMEOUT_MS = 120_000;

    private Frames() {}

    /** The version must be a flexible one. */
    static byte[] encode(Api<?, ?> api, short version, int correlationId, Message request) {
        byte[] frame = WireWriter.toBytes(out -> {
            out.writeInt(0);
            out.writeShort(api.key());
            out.writeShort(version);
            out.writeInt(correlationId);
            out.writeString("benchmark", false);
            out.writeUnsignedVarint(0);
            request.write(out, version);
        });
        ByteBuffer.wrap(frame).putInt(frame.length - Integer.BYTES);
        return frame;
    }

    static ProduceRequest produce(String topic, int partition, short acks, RecordBatch batch) {
        var data = new ProduceRequest.PartitionProduceData().index(partition).records(new BufferRecords(batch.bytes()));
        return new ProduceRequest()
                .acks(acks)
                .timeoutMs(TIMEOUT_MS)
                .topicData(List.of(
                        new ProduceRequest.TopicProduceData().name(topic).partitionData(List.of(data))));
    }

    /** Whether the bytes that have been read into the buffer hold an answer to its end. */
    static boolean isWhole(ByteBuffer received) {
        return received.position() >= Integer.BYTES && received.position() >= Integer.BYTES + received.getInt(0);
    }

    static <R extends Message> R decode(Api<?, R> api, short version, int correlationId, ByteBuffer frame) {
        WireReader reader = new WireReader(frame.position(Integer.BYTES));
        if (reader.readInt() != correlationId) {
            throw new IllegalStateException(api.name() + " was answered with another request's id");
        }
        reader.skipTaggedFields();
        return api.readResponse(reader, version);
    }

    static FetchRequest fetch(String topic, int partition, long offset, int maxBytes) {
        var wanted = new FetchRequest.FetchPartition()
                .partition(partition)
                .fetchOffset(offset)
                .partitionMaxBytes(maxBytes);
        return new FetchRequest()
                .maxBytes(maxBytes)
                .topics(List.of(new FetchRequest.FetchTopic().topic(topic).partitions(List.of(wanted))));
    }
}
