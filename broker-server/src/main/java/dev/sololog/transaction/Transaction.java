package dev.sololog.transaction;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.storage.log.LogId;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * All that is stored of one transactional id.
 *
 * @param startMs when its latest transaction began, or -1
 * @param marker whom the markers name, while they are being written
 * @param logs the partitions of the open transaction; staged offsets count as one of the offsets topic
 */
record Transaction(
        String id, Tenure tenure, Phase phase, int timeoutMs, long startMs, Producer marker, List<LogId> logs) {
    /**
     * Who may use the id.
     *
     * @param former what the same client held before, for as long as it may not have heard of the change
     * @param timedOut whether the change came from a timeout, and not from the client
     */
    record Tenure(Producer holder, Producer former, boolean timedOut) {
        boolean isFormer(Producer producer) {
            return former.id() >= 0 && former.equals(producer);
        }
    }

    static Transaction empty(String id, Tenure tenure, int timeoutMs) {
        return new Transaction(id, tenure, Phase.EMPTY, timeoutMs, -1, Producer.NONE, List.of());
    }

    Producer holder() {
        return tenure.holder();
    }

    /** Begins a transaction if none is open. */
    Transaction adding(Collection<LogId> more, long wallMs) {
        Set<LogId> all = new LinkedHashSet<>(logs);
        all.addAll(more);
        return new Transaction(
                id,
                new Tenure(holder(), Producer.NONE, false),
                Phase.ONGOING,
                timeoutMs,
                phase == Phase.ONGOING ? startMs : wallMs,
                Producer.NONE,
                List.copyOf(all));
    }

    boolean covers(Collection<LogId> some) {
        return new HashSet<>(logs).containsAll(some);
    }

    /** If the holder changes, the markers carry a higher epoch, which closes the partitions to the old one. */
    Transaction decided(boolean commit, Tenure next) {
        return new Transaction(
                id,
                next,
                commit ? Phase.PREPARE_COMMIT : Phase.PREPARE_ABORT,
                timeoutMs,
                startMs,
                next.holder().equals(holder()) ? holder() : holder().bumped(),
                logs);
    }

    Transaction completed() {
        return new Transaction(
                id,
                tenure,
                Phase.complete(phase == Phase.PREPARE_COMMIT),
                timeoutMs,
                startMs,
                Producer.NONE,
                List.of());
    }

    static Transaction read(String id, WireReader in) {
        return new Transaction(
                id,
                new Tenure(Producer.read(in), Producer.read(in), in.readBoolean()),
                Phase.of(in.readByte()),
                in.readInt(),
                in.readLong(),
                Producer.read(in),
                in.readList(true, log -> new LogId(log.readUuid(), log.readInt())));
    }

    void write(WireWriter out) {
        tenure.holder().write(out);
        tenure.former().write(out);
        out.writeBoolean(tenure.timedOut());
        out.writeByte(phase.code);
        out.writeInt(timeoutMs);
        out.writeLong(startMs);
        marker.write(out);
        out.writeList(logs, true, (element, log) -> {
            element.writeUuid(log.topicId());
            element.writeInt(log.partition());
        });
    }
}
