package dev.sololog.storage.space;

import dev.sololog.storage.disk.Disk;
import dev.sololog.storage.disk.Folder;
import dev.sololog.storage.time.Clock;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may still write as space runs out. Two things can run out: the disk itself, and the budget that
 * {@code log.dirs.max.bytes} sets.
 *
 * <table>
 * <caption>Who is refused</caption>
 * <tr><th>when<th>clients<th>the broker<th>metadata, checkpoints
 * <tr><td>the budget is used up<td>refused<td>writes<td>write
 * <tr><td>the disk is full, and half the reserve is given up<td>refused<td>writes<td>write
 * <tr><td>the disk is full again, and all the reserve is given up<td>refused<td>refused<td>write
 * </table>
 *
 * <p>The broker may reserve budget for writes that it has promised, such as delayed deliveries. Any thread may use
 * this, and an append takes no lock in it.
 */
public final class SpacePolicy {
    /**
     * Reserved writes that total no more than this never wait, since they cannot take the folder far past its budget.
     */
    private static final long NEVER_HELD_BACK_BYTES = 1 << 20;

    /** A write that may be repeated. */
    public interface RepeatableWrite {
        void run() throws IOException;
    }

    private final Folder root;
    private final SpaceReserve reserve;
    private final AtomicLong appendedBytes = new AtomicLong();
    private final AtomicLong reservedBytes = new AtomicLong();
    private volatile BudgetMarks marks = BudgetMarks.NONE;
    private volatile CompletableFuture<@Nullable Void> nextMarks = new CompletableFuture<>();

    /** Finds out at once whether the disk is full. */
    public SpacePolicy(Folder root, long reserveBytes, Clock clock) {
        this.root = root;
        this.reserve = new SpaceReserve(root, reserveBytes, clock);
        reserve.releaseIfFull();
    }

    // For appends

    /** Why such an append is refused now, or null. */
    public @Nullable String refusal(AppendOrigin origin) {
        boolean lacksDisk = switch (origin) {
            case CLIENT -> reserve.isDiskFull();
            case BROKER, BROKER_UNAWAITED -> reserve.refusesTheBroker();
            case METADATA -> false;
        };
        if (lacksDisk) {
            return "The broker's disk is full.";
        }
        return origin == AppendOrigin.CLIENT ? budgetRefusal() : null;
    }

    public void countAppended(long bytes) {
        appendedBytes.addAndGet(bytes);
        if (needsNewMarks()) {
            marks.wake().run();
        }
    }

    /** The acknowledgement, put off while old segments are being deleted to make room in the budget. */
    public CompletableFuture<@Nullable Void> withBackPressure(CompletableFuture<@Nullable Void> acknowledgement) {
        CompletableFuture<@Nullable Void> next = nextMarks;
        return claimedBytes() >= marks.waitAt() ? next.thenCompose(room -> acknowledgement) : acknowledgement;
    }

    // For a full disk

    public boolean isDiskFull() {
        return reserve.isDiskFull();
    }

    /** Whether the whole reserve is released, so that nothing should be written that can be rebuilt later. */
    public boolean isReserveSpent() {
        return reserve.isSpent();
    }

    /** Read this before a write, for {@link #mayRetry}. */
    public int reserveVersion() {
        return reserve.version();
    }

    /**
     * After a write of that size has failed, releases part of the reserve if the disk is full. Returns whether to try
     * again.
     */
    public boolean mayRetry(int reserveVersion, long bytes) {
        return reserve.mayRetry(reserveVersion, bytes);
    }

    /** Does a write that the broker cannot do without, drawing on the reserve if need be. */
    public void writeUsingReserve(RepeatableWrite write) throws IOException {
        reserve.drawOnFor(write);
    }

    /** Like {@link #writeUsingReserve}, but can also use inodes that are kept for checkpoints alone. */
    public void checkpointUsingReserve(RepeatableWrite checkpoint) throws IOException {
        reserve.drawOnForCheckpoint(checkpoint);
    }

    /** Takes back as much of the reserve as the disk has room for, and so lets writers in again. */
    public void restoreReserve() {
        reserve.restore();
    }

    public Disk.Space volume() throws IOException {
        return root.space();
    }

    // For the budget

    /** Why the budget refuses clients now, or null. */
    public @Nullable String budgetRefusal() {
        BudgetMarks now = marks;
        return claimedBytes() >= now.refuseAt() ? now.refusal() : null;
    }

    /** Reserves disk budget for later writes, whether or not there is room. A negative number releases bytes. */
    public void reserveBudget(long bytes) {
        reservedBytes.addAndGet(bytes);
    }

    /**
     * Whether even writes with reserved space must wait. That happens only if more was reserved than fits, for example
     * after the budget was lowered.
     */
    public boolean holdsBackReservedWrites() {
        return appendedBytes() >= marks.holdBackAt() && reservedBytes() > NEVER_HELD_BACK_BYTES;
    }

    /** The bytes appended to all logs since the broker started. */
    public long appendedBytes() {
        return appendedBytes.get();
    }

    public long reservedBytes() {
        return reservedBytes.get();
    }

    /** The size of every file in the data folder, ours or not. Blocks on disk I/O. */
    public long measureFolder() throws IOException {
        return root.sizeBytes();
    }

    /** Whether so much was appended or reserved since {@link #setMarks} that the folder should be measured again. */
    public boolean needsNewMarks() {
        BudgetMarks now = marks;
        return appendedBytes() >= now.wakeAt() || claimedBytes() >= now.waitAt();
    }

    public void setMarks(BudgetMarks newMarks) {
        CompletableFuture<@Nullable Void> waiting;
        synchronized (this) {
            marks = newMarks;
            waiting = nextMarks;
            nextMarks = new CompletableFuture<>();
        }
        waiting.complete(null);
    }

    private long claimedBytes() {
        return appendedBytes() + reservedBytes();
    }
}
