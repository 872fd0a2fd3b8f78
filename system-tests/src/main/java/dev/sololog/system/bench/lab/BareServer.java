package dev.sololog.system.bench.lab;

import dev.sololog.protocol.record.RecordBatch;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The least that a broker could do with the benchmark's Produce requests: frame them, check their CRC, append and
 * reply. It keeps no index, checks no record and cannot be read. With {@code acks=all} one thread syncs for all that
 * wait, and each connection must keep to one partition.
 */
public final class BareServer {
    private static final int PARTITIONS = 8;
    private static final int READ_BYTES = 512 * 1024;

    private final List<Partition> partitions = new ArrayList<>();
    private final BlockingQueue<Waiting> waiting = new LinkedBlockingQueue<>();

    private record Waiting(Partition partition, Channel channel, ByteBuf replies) {}

    private static final class Partition {
        private final FileChannel file;
        private long nextOffset;

        Partition(Path path) throws IOException {
            file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.APPEND);
        }
    }

    private BareServer(Path folder) throws IOException {
        for (int index = 0; index < PARTITIONS; index++) {
            partitions.add(new Partition(Files.createDirectories(folder).resolve(index + ".log")));
        }
    }

    /** Takes the folder for its files, and the port. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        BareServer server = new BareServer(Path.of(arguments[0]));
        new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(
                        Runtime.getRuntime().availableProcessors(), EpollIoHandler.newFactory()))
                .channel(EpollServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.config()
                                .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(2048, 2048, READ_BYTES));
                        channel.pipeline().addLast(server.new Appender());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]))
                .sync();
        System.out.println("Ready");
        server.syncForever();
    }

    @SuppressWarnings({"InfiniteLoopStatement", "FutureReturnValueIgnored"}) // The load generator notices a lost reply.
    private void syncForever() throws IOException, InterruptedException {
        while (true) {
            List<Waiting> round = new ArrayList<>(List.of(waiting.take()));
            waiting.drainTo(round);
            for (Partition partition :
                    round.stream().map(Waiting::partition).distinct().toList()) {
                partition.file.force(false);
            }
            round.forEach(each -> each.channel.writeAndFlush(each.replies, each.channel.voidPromise()));
        }
    }

    /** Takes all the whole requests of a read at once, so that they share a write of the file and one of the socket. */
    private final class Appender extends ByteToMessageDecoder {
        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) throws IOException {
            List<Request> requests = new ArrayList<>();
            while (in.readableBytes() >= Integer.BYTES
                    && in.readableBytes() >= Integer.BYTES + in.getInt(in.readerIndex())) {
                requests.add(Request.read(in.readSlice(in.readInt())));
            }
            if (requests.isEmpty()) {
                return;
            }
            for (int index = 0; index < PARTITIONS; index++) {
                append(index, requests);
            }
            ByteBuf replies = context.alloc().directBuffer(512);
            requests.forEach(request -> request.answer(replies));
            Request first = requests.get(0);
            if (first.acksAll) {
                waiting.add(new Waiting(partitions.get(first.partition), context.channel(), replies));
            } else {
                context.writeAndFlush(replies, context.voidPromise());
            }
        }

        private void append(int index, List<Request> requests) throws IOException {
            List<RecordBatch> batches = new ArrayList<>(0);
            for (Request request : requests) {
                if (request.partition == index) {
                    batches.add(request.batch);
                }
            }
            if (!batches.isEmpty()) {
                Partition partition = partitions.get(index);
                ByteBuffer[] bytes = new ByteBuffer[batches.size()];
                synchronized (partition) {
                    for (int i = 0; i < bytes.length; i++) {
                        batches.get(i).assign(partition.nextOffset, 0);
                        partition.nextOffset = batches.get(i).nextOffset();
                        bytes[i] = batches.get(i).bytes();
                    }
                    partition.file.write(bytes);
                }
            }
        }
    }

    /** A Produce request of version 12, for one partition of a topic with a short name. */
    private record Request(int correlationId, boolean acksAll, ByteBuf topic, int partition, RecordBatch batch) {
        static Request read(ByteBuf in) {
            int correlationId = in.skipBytes(2 + 2).readInt(); // After the key and the version.
            short acks =
                    in.skipBytes(in.readShort() + 1 + 1).readShort(); // After the client id, tags and transactional id.
            in.skipBytes(4 + 1); // The timeout and the number of topics.
            ByteBuf topic = in.readSlice(in.getByte(in.readerIndex()));
            int partition = in.skipBytes(1).readInt();
            in.readerIndex(in.forEachByte(lengthByte -> lengthByte < 0) + 1);
            RecordBatch batch = RecordBatch.at(in.nioBuffer(), 0);
            if (!batch.hasValidCrc()) {
                throw new IllegalArgumentException("A bad CRC");
            }
            return new Request(correlationId, acks < 0, topic, partition, batch);
        }

        void answer(ByteBuf out) {
            int start = out.writerIndex();
            out.writeInt(0)
                    .writeInt(correlationId)
                    .writeByte(0)
                    .writeByte(2)
                    .writeBytes(topic)
                    .writeByte(2);
            out.writeInt(partition)
                    .writeShort(0)
                    .writeLong(batch.baseOffset())
                    .writeLong(-1)
                    .writeLong(0);
            out.writeByte(1).writeZero(1 + 1 + 1 + 4 + 1); // No errors, message, tags or throttle time.
            out.setInt(start, out.writerIndex() - start - Integer.BYTES);
        }
    }
}
