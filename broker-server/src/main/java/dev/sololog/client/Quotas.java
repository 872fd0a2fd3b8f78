package dev.sololog.client;

import dev.sololog.storage.memory.Allotment;
import dev.sololog.storage.memory.MemoryBudget;
import dev.sololog.storage.memory.Share;
import dev.sololog.storage.time.Clock;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * What clients have used of their quotas. Use is kept as the time by which it will be paid off at the quota's rate, and
 * a client may be a second ahead of that. A debt that is paid off needs no entry. Guarded by its monitor.
 */
public final class Quotas {
    private static final long BURST_MS = 1000;
    /** As in Kafka, a connection that would have to wait longer is closed. */
    private static final long MAX_CONNECTION_WAIT_MS = 1000;

    private static final int DEBT_BYTES = 160;
    private static final int PERCENT_OF_SHARE = 2;

    /** A changed limit starts afresh, since it is part of the key. */
    private record Debtor(Quota quota, double limit, QuotaEntity entity) implements Comparable<Debtor> {
        long heapBytes() {
            return DEBT_BYTES + entity.heapBytes();
        }

        @Override
        public int compareTo(Debtor other) {
            return entity.compareTo(other.entity);
        }
    }

    private final Supplier<QuotaTable> table;
    private final Allotment heap;
    private final Clock clock;
    private final Map<Debtor, Double> paidOffMs = new HashMap<>();
    /** For the clients that memory has no entry for. All under one rule share a debt, so none escapes its quota. */
    private final Map<Debtor, Double> pooledPaidOffMs = new HashMap<>();

    public Quotas(Supplier<QuotaTable> table, MemoryBudget memory, Clock clock) {
        this.table = table;
        this.heap = new Allotment(memory, Share.CONNECTIONS, PERCENT_OF_SHARE);
        this.clock = clock;
    }

    QuotaTable table() {
        return table.get();
    }

    Clock clock() {
        return clock;
    }

    /** Counts a new connection, and gives how long it must wait. Empty if it is to be closed, which does not count. */
    public synchronized OptionalLong admit(InetAddress address) {
        QuotaTable.Rule rule = table().ruleFor(address);
        if (rule == null) {
            return OptionalLong.of(0);
        }
        long waitMs = charge(rule, 1);
        if (waitMs > MAX_CONNECTION_WAIT_MS) {
            charge(rule, -1);
            return OptionalLong.empty();
        }
        return OptionalLong.of(waitMs);
    }

    /** Counts use, in the quota's own unit, and returns how long the client must now wait. */
    synchronized long charge(QuotaTable.Rule rule, double amount) {
        double nowMs = (double) clock.monotonicMs();
        Debtor own = new Debtor(rule.quota(), rule.limit(), rule.sharedBy());
        boolean hasEntry = paidOffMs.containsKey(own) || heap.tryAdd(own.heapBytes());
        double dueMs = (hasEntry ? paidOffMs : pooledPaidOffMs)
                .compute(
                        hasEntry ? own : new Debtor(rule.quota(), rule.limit(), rule.setFor()),
                        (debtor, before) ->
                                Math.max(nowMs, before == null ? nowMs : before) + 1000 * amount / rule.limit());
        return (long) Math.max(0, dueMs - nowMs - BURST_MS);
    }

    /** Forgets the debts that are paid off, or all of them if their memory is wanted back. Called every second. */
    public synchronized void sweep() {
        if (paidOffMs.isEmpty() && pooledPaidOffMs.isEmpty()) {
            return;
        }
        double nowMs = (double) clock.monotonicMs();
        boolean isRecalled = heap.isRecalled();
        long freedBytes = 0;
        for (var debts = paidOffMs.entrySet().iterator(); debts.hasNext(); ) {
            Map.Entry<Debtor, Double> debt = debts.next();
            if (debt.getValue() <= nowMs || isRecalled) {
                freedBytes += debt.getKey().heapBytes();
                debts.remove();
            }
        }
        pooledPaidOffMs.values().removeIf(dueMs -> dueMs <= nowMs);
        heap.tryAdd(-freedBytes);
    }
}
