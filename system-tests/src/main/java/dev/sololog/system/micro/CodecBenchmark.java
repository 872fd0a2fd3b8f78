package dev.sololog.system.micro;

import dev.sololog.protocol.Message;
import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.protocol.message.FetchRequest;
import dev.sololog.protocol.message.FetchResponse;
import dev.sololog.protocol.message.ProduceRequest;
import dev.sololog.protocol.message.ProduceResponse;
import dev.sololog.protocol.record.BufferRecords;
import dev.sololog.protocol.record.Records;
import dev.sololog.system.bench.load.Batches;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The broker's half of Produce and Fetch: reading the request and writing the response. */
public class CodecBenchmark extends Microbenchmark {
    private static final short PRODUCE_VERSION = 13;
    private static final short FETCH_VERSION = 17;

    @Param({"1", "64"})
    public int partitions;

    private final ByteBuf out = Unpooled.directBuffer();
    private final ProduceResponse produced = new ProduceResponse();
    private final FetchResponse fetched = new FetchResponse();
    private ByteBuffer produce = ByteBuffer.allocate(0);
    private ByteBuffer fetch = ByteBuffer.allocate(0);

    @Setup
    public void build() {
        Records batch = new BufferRecords(Batches.of(1, 100).bytes());
        var toProduce = new ProduceRequest.TopicProduceData()
                .partitionData(each(index ->
                        new ProduceRequest.PartitionProduceData().index(index).records(batch)));
        produce = encode(new ProduceRequest().topicData(List.of(toProduce)), PRODUCE_VERSION);
        produced.responses(List.of(new ProduceResponse.TopicProduceResponse()
                .partitionResponses(each(index -> new ProduceResponse.PartitionProduceResponse().index(index)))));
        var toFetch = new FetchRequest.FetchTopic()
                .partitions(each(index -> new FetchRequest.FetchPartition().partition(index)));
        fetch = encode(new FetchRequest().topics(List.of(toFetch)), FETCH_VERSION);
        fetched.responses(List.of(new FetchResponse.FetchableTopicResponse()
                .partitions(each(index ->
                        new FetchResponse.PartitionData().partitionIndex(index).records(batch)))));
    }

    @Benchmark
    public ProduceRequest readProduce() {
        return ProduceRequest.read(new WireReader(produce), PRODUCE_VERSION);
    }

    @Benchmark
    public ByteBuf writeProduceResponse() {
        produced.write(new WireWriter(out.clear()), PRODUCE_VERSION);
        return out;
    }

    @Benchmark
    public FetchRequest readFetch() {
        return FetchRequest.read(new WireReader(fetch), FETCH_VERSION);
    }

    @Benchmark
    public ByteBuf writeFetchResponse() {
        fetched.write(new WireWriter(out.clear()), FETCH_VERSION);
        return out;
    }

    private <T> List<T> each(IntFunction<T> partition) {
        return IntStream.range(0, partitions).mapToObj(partition).toList();
    }

    private static ByteBuffer encode(Message message, short version) {
        byte[] bytes = WireWriter.toBytes(writer -> message.write(writer, version));
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }
}
