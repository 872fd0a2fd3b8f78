package dev.sololog.network;

import dev.sololog.client.Client;
import dev.sololog.client.Quota;
import dev.sololog.client.Quotas;
import dev.sololog.config.BrokerConfig;
import dev.sololog.config.setting.BrokerSettings;
import dev.sololog.partition.AppendQueue;
import dev.sololog.storage.memory.Allotment;
import dev.sololog.storage.memory.MemoryBudget;
import dev.sololog.storage.memory.Share;
import dev.sololog.storage.time.Clock;
import dev.sololog.storage.time.WarningTimer;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open connections: admits them within the limits, checks their deadlines, and drains them. Connections that do not
 * fit in {@link Share#CONNECTIONS} borrow unused heap, and the newest are closed when that loan is recalled. Guarded by
 * this object's monitor.
 */
final class Connections {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
    private static final long SWEEP_MS = 1000;

    private final Router router;
    private final NetworkLimits limits;
    private final Supplier<BrokerConfig> liveConfig;
    private final BufferBudget buffers;
    private final RequestHeap requestHeap;
    private final Allotment connectionHeap;
    private final Allotment topicHeap;
    private final Quotas quotas;
    private final Clock clock;
    private final WarningTimer warnings;
    /** Oldest first, with the listener that says how much heap each is counted for. */
    private final Map<Connection, ListenerSecurity> open = new LinkedHashMap<>();

    private final Map<InetAddress, Integer> countByAddress = new HashMap<>();
    private final Map<Executor, LoopContext> contextByLoop = new HashMap<>();
    private boolean wasRecalled;
    private boolean draining;

    Connections(Router router, Supplier<BrokerConfig> liveConfig, Quotas quotas, MemoryBudget memory, Clock clock) {
        this.quotas = quotas;
        this.topicHeap = new Allotment(memory, Share.CONNECTIONS, 5);
        this.router = router;
        this.liveConfig = liveConfig;
        this.limits = NetworkLimits.of(liveConfig.get());
        this.buffers = new BufferBudget(limits.maxHeldBytes());
        this.requestHeap = RequestHeap.of(memory);
        this.connectionHeap = new Allotment(memory, Share.CONNECTIONS, 93);
        this.clock = clock;
        this.warnings = new WarningTimer(clock);
    }

    /** Gives a new channel its handler, or closes it. Runs on the channel's event loop. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing needs to wait for these futures.
    synchronized void admit(Channel channel, ListenerSecurity security) {
        if (draining
                || !(channel.remoteAddress() instanceof InetSocketAddress remote)
                || !hasRoomFor(remote.getAddress())) {
            channel.close();
            return;
        }
        OptionalLong waitMs = quotas.admit(remote.getAddress());
        if (waitMs.isEmpty()) {
            warnOfRefusal(remote.getAddress(), "of its connection_creation_rate");
            channel.close();
            return;
        }
        if (!connectionHeap.tryAdd(security.connectionBytes())) {
            connectionHeap.refuse();
            channel.close();
            return;
        }
        LoopContext shared = contextByLoop.computeIfAbsent(
                channel.eventLoop(),
                loop -> new LoopContext(
                        router,
                        limits,
                        buffers,
                        requestHeap,
                        new AppendQueue(task -> runOn(loop, task)),
                        new RequestCounts(),
                        quotas,
                        topicHeap,
                        clock));
        ConnectionAuth auth = security.open(channel, remote.getAddress(), buffers);
        Connection connection = new Connection(channel, security.config().listener(), auth, shared);
        connection.client().throttle().mute(Quota.CONNECTION_CREATION_RATE, waitMs.getAsLong());
        open.put(connection, security);
        countByAddress.merge(remote.getAddress(), 1, Integer::sum);
        channel.pipeline().addLast(connection);
        channel.closeFuture().addListener(closed -> forget(connection, remote.getAddress()));
    }

    private boolean hasRoomFor(InetAddress address) {
        int max = liveConfig.get().get(BrokerSettings.MAX_CONNECTIONS);
        int maxPerAddress = liveConfig.get().get(BrokerSettings.MAX_CONNECTIONS_PER_IP);
        String limit;
        if (open.size() >= max) {
            limit = "max.connections=" + max;
        } else if (open.size() >= limits.filesForConnections()) {
            limit = "of " + limits.filesForConnections() + " that the open-file limit allows. Raise ulimit -n";
        } else if (countByAddress.getOrDefault(address, 0) >= maxPerAddress) {
            limit = "max.connections.per.ip=" + maxPerAddress;
        } else {
            return true;
        }
        warnOfRefusal(address, limit);
        return false;
    }

    private void warnOfRefusal(InetAddress address, String limit) {
        if (warnings.isDue()) {
            LOG.warn("Refusing connections from {}, at the limit {}", address.getHostAddress(), limit);
        }
    }

    private synchronized void forget(Connection connection, InetAddress address) {
        uncount(connection);
        countByAddress.computeIfPresent(address, (key, count) -> count == 1 ? null : count - 1);
        notifyAll();
    }

    private void uncount(Connection connection) {
        ListenerSecurity security = open.remove(connection);
        if (security != null) {
            connectionHeap.tryAdd(-security.connectionBytes());
        }
    }

    synchronized NetworkServer.Activity activity() {
        List<RequestCounts> counts =
                contextByLoop.values().stream().map(LoopContext::counts).toList();
        return new NetworkServer.Activity(open.size(), RequestCounts.sum(counts));
    }

    synchronized List<Client> clients() {
        return open.keySet().stream()
                .filter(connection -> !connection.hasLeft())
                .map(Connection::client)
                .toList();
    }

    synchronized void closeThoseOfDeletedUsers() {
        open.keySet().forEach(Connection::closeIfUserWasDeleted);
    }

    /** Checks every connection's deadlines, and repeats each second until {@link #drain}. */
    synchronized void sweep() {
        if (draining) {
            return;
        }
        // Each check reads the clock when it runs. With a time taken here, checks that queued up behind a busy event
        // loop would blame the client for that delay.
        forEach(connection -> connection.checkDeadlines(clock.monotonicMs()));
        requestHeap.trim();
        quotas.sweep();
        // Close connections only if the recall outlasts a sweep, since caches may free enough within that second.
        boolean recalled = connectionHeap.isRecalled();
        if (recalled && wasRecalled) {
            closeNewest();
        }
        wasRecalled = recalled;
        clock.schedule(SWEEP_MS, this::sweep);
    }

    private void closeNewest() {
        connectionHeap.refuse();
        List<Connection> oldestFirst = new ArrayList<>(open.keySet());
        for (int i = oldestFirst.size() - 1; connectionHeap.isRecalled(); i--) {
            Connection newest = oldestFirst.get(i);
            uncount(newest);
            newest.execute(newest::close);
        }
    }

    private synchronized void forEach(Consumer<Connection> action) {
        open.keySet().forEach(connection -> connection.execute(() -> action.accept(connection)));
    }

    /** Waits up to {@code patienceMs} for appends under way to be answered, then closes the remaining connections. */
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

    /** The last fsyncs end after the event loops have. */
    private static void runOn(Executor loop, Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException stopped) {
            task.run();
        }
    }
}
