package dev.sololog.client;

import dev.sololog.protocol.message.Apis;
import dev.sololog.security.Caller;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds one connection to its quotas. A request is answered, and the connection is then muted until its debt is paid (KIP-219). A Produce or a fetch also waits for the debts of the other connections under its quota. Without a quota it reads no clock and takes no lock. Owned by the connection's event loop.
 */
public final class ClientThrottle {
    /** A client waits for as long as it is told, and would not notice a quota that was raised meanwhile. */
    private static final int MAX_TOLD_MS = 300_000;

    /** Less than clients wait for a reply. A request then passes, and the mute after it keeps the rate. */
    private static final long MAX_WAIT_FOR_TURN_MS = 20_000;
    /** As in Kafka, since a pause of the whole broker is counted as a request's time too. */
    private static final long MAX_WAIT_FOR_REQUEST_TIME_MS = 1000;

    /** For the same reason, one turn of the event loop counts for at most this many seconds of the quota. */
    private static final int MAX_COUNTED_SECONDS = 2;

    private static final double NANOS_PER_PERCENT = 1e7;

    private final Quotas quotas;
    private final Mute mute;
    private @Nullable QuotaTable table;
    private String principal = "";
    private String clientId = "";
    private QuotaTable.@Nullable Rule produce;
    private QuotaTable.@Nullable Rule fetch;
    private QuotaTable.@Nullable Rule requestTime;
    /** Whether the next request has had its turn, and may be read and begun. */
    private boolean hasTurn;

    private long turnEndsMs = Long.MAX_VALUE;
    /** When the debt of the Produce that has its turn is paid. */
    private long paidMs;

    private long workBeganNanos;

    /** {@code onUnmute} is run on any thread. */
    public ClientThrottle(Quotas quotas, Runnable onUnmute) {
        this.quotas = quotas;
        this.mute = new Mute(quotas.clock(), onUnmute);
    }

    /** Called for each request of a client that has logged in, since each carries a client id of its own. */
    @SuppressWarnings("ReferenceEquality") // Client keeps one string for as long as the id stays the same.
    void identify(String newPrincipal, String newClientId) {
        if (newClientId != clientId || !isCurrent()) {

            principal = newPrincipal;
            clientId = newClientId;
            findRules();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Each change makes a new table.
    private boolean isCurrent() {
        return table == quotas.table();
    }

    private void findRules() {
        QuotaTable current = quotas.table();
        String user = Caller.userOf(principal);
        table = current;
        QuotaTable.Rule before = produce;
        produce = current.ruleFor(Quota.PRODUCER_BYTE_RATE, user, clientId);
        hasTurn &= Objects.equals(before, produce);
        fetch = current.ruleFor(Quota.CONSUMER_BYTE_RATE, user, clientId);
        requestTime = current.ruleFor(Quota.REQUEST_PERCENTAGE, user, clientId);
    }

    /** Whether the connection's reads should stop at the end of each frame, since the next may have to wait. */
    public boolean isMetered() {
        return produce != null || fetch != null || requestTime != null;
    }

    /** Whether the next request may be read and begun. If not, the connection is muted. A Produce is counted when it passes. */
    public boolean admits(short apiKey, int frameBytes) {
        boolean isProduce = apiKey == Apis.PRODUCE.key();
        QuotaTable.Rule rule =
                isProduce ? produce : apiKey == Apis.FETCH.key() || apiKey == Apis.SHARE_FETCH.key() ? fetch : null;
        if (rule != null && !hasTurn && !isMuted()) {
            long nowMs = quotas.clock().monotonicMs();
            turnEndsMs = Math.min(turnEndsMs, nowMs + MAX_WAIT_FOR_TURN_MS);
            charge(rule, 0, turnEndsMs - nowMs);
            hasTurn = !isMuted();
            paidMs = hasTurn && isProduce ? nowMs + quotas.charge(rule, frameBytes) : nowMs;
        }
        return !isMuted();
    }

    /** The request that was admitted has begun. */
    public void begun() {
        turnEndsMs = Long.MAX_VALUE;
        if (hasTurn) {
            hasTurn = false;
            mute(Quota.PRODUCER_BYTE_RATE, paidMs - quotas.clock().monotonicMs());
        }
    }

    public boolean isMuted() {
        return mute.isOn();
    }

    public void countFetched(long bytes) {

        charge(fetch, (double) bytes, Long.MAX_VALUE);
    }

    /** At most a second's worth, so that a throttled consumer gets its records evenly. */
    public int limitFetch(int bytes) {
        return fetch == null ? bytes : (int) Math.min(bytes, fetch.limit());
    }

    /** The event loop turns to this connection. */
    public void beginWork() {
        workBeganNanos = requestTime == null ? 0 : System.nanoTime();
    }

    /** Counts the event loop's time since {@link #beginWork} or the last call. */
    public void countWork() {
        if (workBeganNanos != 0 && requestTime != null) {
            long nowNanos = System.nanoTime();
            charge(
                    requestTime,
                    Math.min(
                            MAX_COUNTED_SECONDS * requestTime.limit(),
                            (double) (nowNanos - workBeganNanos) / NANOS_PER_PERCENT),
                    MAX_WAIT_FOR_REQUEST_TIME_MS);
            workBeganNanos = nowNanos;
        }
    }

    /** What a reply's {@code throttle_time_ms} says while the connection is muted. */
    public int timeToTellMs() {
        return (int) Math.max(0, Math.min(MAX_TOLD_MS, mute.timeLeftMs()));
    }

    private void charge(QuotaTable.@Nullable Rule rule, double amount, long maxWaitMs) {
        if (rule != null) {
            mute(rule.quota(), Math.min(maxWaitMs, quotas.charge(rule, amount)));
        }
    }

    public void mute(Quota quota, long waitMs) {
        mute.extendTo(waitMs, quota);
    }

    /** Lets a muted connection go on if its quotas have changed. Called every second. */
    void followChanges() {
        if (isMuted() && table != null && !isCurrent()) {
            List<QuotaTable.@Nullable Rule> before = Arrays.asList(produce, fetch);
            findRules();
            if (!before.equals(Arrays.asList(produce, fetch))) {
                mute.lift();
            }
        }
    }

    Mute mute() {
        return mute;
    }
}
