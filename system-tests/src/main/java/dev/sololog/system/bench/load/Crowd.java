package dev.sololog.system.bench.load;

import dev.sololog.protocol.Api;
import dev.sololog.protocol.Message;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Many connections with one request in flight on each, served by the one thread that owns it. Requests and answers must
 * be small.
 */
public final class Crowd<Q extends Message, R extends Message> implements AutoCloseable {
    private static final int RECEIVE_BYTES = 64 * 1024;

    /** What one connection asks, and how it checks the answers. */
    public interface Member<Q, R> {
        Q next();

        void check(R answer);
    }

    private final Api<Q, R> api;
    private final short version;
    private final Selector selector = Selector.open();
    private final List<Link> links = new ArrayList<>();
    private long asked;
    private long answered;

    /** The version must be a flexible one. */
    public Crowd(InetSocketAddress broker, Api<Q, R> api, short version, List<? extends Member<Q, R>> members)
            throws IOException {
        this.api = api;
        this.version = version;
        for (Member<Q, R> member : members) {
            links.add(new Link(SocketChannel.open(broker), member));
        }
    }

    /** Asks until the time is spent, then waits for every answer. Returns their number. */
    public long run(Duration time) throws IOException {
        long endNanos = System.nanoTime() + time.toNanos();
        long before = answered;
        for (Link link : links) {
            link.ask();
        }
        while (answered < asked) {
            if (selector.select(Frames.TIMEOUT_MS) == 0) {
                throw new IOException((asked - answered) + " requests had no answer in " + Frames.TIMEOUT_MS + " ms");
            }
            boolean goesOn = System.nanoTime() - endNanos < 0;
            for (SelectionKey key : selector.selectedKeys()) {
                Link link = links.get((Integer) key.attachment());
                if (link.receive() && goesOn) {
                    link.ask();
                }
            }
            selector.selectedKeys().clear();
        }
        return answered - before;
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (Link link : links) {
            link.channel.close();
        }
    }

    private final class Link {
        private final SocketChannel channel;
        private final Member<Q, R> member;
        private final ByteBuffer in = ByteBuffer.allocateDirect(RECEIVE_BYTES);
        private int correlationId;

        Link(SocketChannel channel, Member<Q, R> member) throws IOException {
            this.channel = channel;
            this.member = member;
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            channel.register(selector, SelectionKey.OP_READ, links.size());
        }

        void ask() throws IOException {
            ByteBuffer frame = ByteBuffer.wrap(Frames.encode(api, version, ++correlationId, member.next()));
            while (frame.hasRemaining()) {
                channel.write(frame);
            }
            asked++;
        }

        /** Returns whether the answer is whole. */
        boolean receive() throws IOException {
            if (!in.hasRemaining() || channel.read(in) < 0) {
                throw new EOFException("The broker closed a connection, or sent too long an answer");
            }
            if (!Frames.isWhole(in)) {
                return false;
            }
            member.check(Frames.decode(api, version, correlationId, in.flip()));
            in.clear();
            answered++;
            return true;
        }
    }
}
