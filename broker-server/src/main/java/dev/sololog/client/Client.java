package dev.sololog.client;

import dev.sololog.security.Caller;
import dev.sololog.storage.memory.Allotment;
import dev.sololog.storage.time.Clock;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the client on one connection. The connection's event loop writes it, except that any thread may
 * note a topic. Any thread may take a {@link #snapshot}.
 */
public final class Client {
    /** The heap of a client with its throttle, usual names and one topic. More topics take theirs from an allotment. */
    public static final int HEAP_BYTES = 810;

    private static final int MAX_SOFTWARE_CHARS = 40;
    /** A rate is an average over about this many seconds. */
    private static final int SMOOTHING = 5;

    /** The first error in the last reply that had one. */
    public record Failure(String api, short code, long timeMs) {}

    /** Per second. */
    public record Rates(double requests, double bytesIn, double bytesOut) {
        static final Rates NONE = new Rates(0, 0, 0);
    }

    /**
     * A client at one moment.
     *
     * @param principal null until it has logged in
     * @param writes the topics that it has written on this connection
     * @param throttledBy the quota that has muted it within the last seconds
     */
    public record Snapshot(
            InetSocketAddress address,
            String listener,
            @Nullable String principal,
            String clientId,
            String software,
            String softwareVersion,
            long ageMs,
            Set<UUID> writes,
            Set<UUID> reads,
            Rates rates,
            @Nullable Failure lastError,
            @Nullable Quota throttledBy,
            long throttledMs) {}

    private final InetSocketAddress address;
    private final String listener;
    private final ClientThrottle throttle;
    private final Clock clock;
    private final long connectedMs;
    private final TopicSet writes;
    private final TopicSet reads;
    private volatile @Nullable String principal;
    private volatile String clientId = "";
    private volatile String software = "";
    private volatile String softwareVersion = "";
    private volatile Rates rates = Rates.NONE;
    private volatile @Nullable Failure lastError;
    private volatile int calmSeconds = SMOOTHING;
    private long requests;
    private long bytesIn;
    private long bytesOut;
    private long throttledAtTickMs;
    private long tickMs;

    public Client(
            InetSocketAddress address, String listener, ClientThrottle throttle, Allotment topicHeap, Clock clock) {
        this.address = address;
        this.listener = listener;
        this.throttle = throttle;
        this.clock = clock;
        this.connectedMs = clock.monotonicMs();
        this.tickMs = connectedMs;
        this.writes = new TopicSet(topicHeap);
        this.reads = new TopicSet(topicHeap);
    }

    public ClientThrottle throttle() {
        return throttle;
    }

    public void identify(Caller caller, boolean isLoggedIn) {
        if (!clientId.equals(caller.clientId())) {
            clientId = QuotaEntity.cut(caller.clientId());
        }
        if (isLoggedIn) {
            if (principal == null) {
                principal = caller.principal();
            }
            throttle.identify(caller.principal(), clientId);
        }
    }

    public void noteSoftware(String name, String version) {
        software = name.substring(0, Math.min(name.length(), MAX_SOFTWARE_CHARS));
        softwareVersion = version.substring(0, Math.min(version.length(), MAX_SOFTWARE_CHARS));
    }

    public void noteWrite(UUID topicId) {
        writes.add(topicId);
    }

    public void noteRead(UUID topicId) {
        reads.add(topicId);
    }

    public void countRequest(int bytes) {
        requests++;
        bytesIn += bytes;
    }

    public void countReply(long bytes) {
        bytesOut += bytes;
    }

    public void noteError(String api, short code) {
        lastError = new Failure(api, code, clock.wallMs());
    }

    /** Called every second. */
    public void tick(long nowMs) {
        throttle.followChanges();
        boolean wasThrottled = throttle.isMuted() || throttle.mute().totalMs() > throttledAtTickMs;
        calmSeconds = wasThrottled ? 0 : Math.min(SMOOTHING, calmSeconds + 1);
        throttledAtTickMs = throttle.mute().totalMs();
        writes.dropIfRecalled();
        reads.dropIfRecalled();
        if (nowMs > tickMs && (requests > 0 || bytesOut > 0 || !rates.equals(Rates.NONE))) {
            double seconds = (double) (nowMs - tickMs) / 1000;
            double weight = Math.min(1, seconds / Math.min(SMOOTHING, (double) (nowMs - connectedMs) / 1000));
            rates = new Rates(
                    blend(rates.requests(), (double) requests / seconds, weight),
                    blend(rates.bytesIn(), (double) bytesIn / seconds, weight),
                    blend(rates.bytesOut(), (double) bytesOut / seconds, weight));
            requests = 0;
            bytesIn = 0;
            bytesOut = 0;
        }
        tickMs = nowMs;
    }

    private static double blend(double average, double latest, double weight) {
        double blended = average + weight * (latest - average);
        return blended < 0.05 ? 0 : blended;
    }

    public Snapshot snapshot() {
        return new Snapshot(
                address,
                listener,
                principal,
                clientId,
                software,
                softwareVersion,
                clock.monotonicMs() - connectedMs,
                writes.ids(),
                reads.ids(),
                rates,
                lastError,
                calmSeconds < SMOOTHING ? throttle.mute().cause() : null,
                throttle.mute().totalMs());
    }

    /** Frees its memory and its timer. */
    public void close() {
        throttle.mute().lift();
        writes.close();
        reads.close();
    }
}
