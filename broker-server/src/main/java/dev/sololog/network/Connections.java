package dev.sololog.network;

import dev.sololog.storage.time.Clock;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open connections: admits them within the limits, checks their deadlines, and drains them. Guarded by its monitor. */
final class Connections {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
    private static final long SWEEP_MS = 1000;
    private static final long WARNING_INTERVAL_MS = 10_000;

    private final NetworkLimits limits;
    private final MemoryBudget budget;
    private final Clock clock;
    private final Map<Channel, Connection> open = new HashMap<>();
    private final Map<InetAddress, Integer> countByAddress = new HashMap<>();
    private final Map<Executor, RequestCounts> countsByLoop = new HashMap<>();
    private long nextWarningMs;
    private boolean draining;

    Connections(NetworkLimits limits, Clock clock) {
        this.limits = limits;
        this.budget = new MemoryBudget(limits.maxHeldBytes());
        this.clock = clock;
    }

    /** Gives a new channel its handler, or closes it. Runs on the channel's event loop. */
    @SuppressWarnings("FutureReturnValueIgnored") // The listener is the use.
    synchronized void admit(ChannelHandlerContext context, Entrance entrance, Router router) {
        Channel channel = context.channel();
        if (draining
                || !(channel.remoteAddress() instanceof InetSocketAddress remote)
                || !hasRoomFor(remote.getAddress())) {
            context.close();
            return;
        }
        RequestCounts counts = countsByLoop.computeIfAbsent(context.executor(), loop -> new RequestCounts());
        Session session = entrance.open(channel, remote.getAddress());
        Connection connection =
                new Connection(context, entrance.config().listener(), session, router, limits, budget, counts);
        open.put(channel, connection);
        countByAddress.merge(remote.getAddress(), 1, Integer::sum);
        channel.pipeline().addLast(connection);
        channel.closeFuture().addListener(closed -> forget(channel, remote.getAddress()));
    }

    private boolean hasRoomFor(InetAddress address) {
        String limit;
        if (open.size() >= limits.maxConnections()) {
            limit = "max.connections=" + limits.maxConnections();
        } else if (open.size() >= limits.filesForConnections()) {
            limit = "of " + limits.filesForConnections() + " that the open-file limit allows. Raise ulimit -n";
        } else if (countByAddress.getOrDefault(address, 0) >= limits.maxConnectionsPerAddress()) {
            limit = "max.connections.per.ip=" + limits.maxConnectionsPerAddress();
        } else {
            return true;
        }
        if (clock.monotonicMs() >= nextWarningMs) {
            nextWarningMs = clock.monotonicMs() + WARNING_INTERVAL_MS;
            LOG.warn("Refusing connections from {}, at the limit {}", address.getHostAddress(), limit);
        }
        return false;
    }

    private synchronized void forget(Channel channel, InetAddress address) {
        open.remove(channel);
        countByAddress.computeIfPresent(address, (key, count) -> count == 1 ? null : count - 1);
        notifyAll();
    }

    synchronized NetworkServer.Activity activity() {
        return new NetworkServer.Activity(open.size(), RequestCounts.sum(countsByLoop.values()));
    }

    /** Checks all deadlines, now and until the drain. */
    synchronized void sweep() {
        if (draining) {
            return;
        }
        // Each reads the clock when its turn comes: checks that have queued up must not replay the time that passed.
        forEach(connection -> connection.checkDeadlines(clock.monotonicMs()));
        clock.schedule(SWEEP_MS, this::sweep);
    }

    private synchronized void forEach(Consumer<Connection> action) {
        open.values().forEach(connection -> connection.execute(() -> action.accept(connection)));
    }

    /** Lets appends under way be answered for a while, and then closes what is left. */
    synchronized void drain(long patienceMs) throws InterruptedException {
        draining = true;
        forEach(Connection::drain);
        awaitClosed(patienceMs);
        forEach(Connection::close);
        awaitClosed(patienceMs);
    }

    private synchronized void awaitClosed(long patienceMs) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(patienceMs);
        while (!open.isEmpty() && System.nanoTime() < deadlineNanos) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
    }
}
