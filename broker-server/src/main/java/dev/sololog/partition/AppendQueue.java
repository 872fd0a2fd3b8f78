package dev.sololog.partition;

import static java.util.Objects.requireNonNull;

import dev.sololog.error.Futures;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.log.AppendResult;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.space.AppendOrigin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The batches that an event loop has received and not yet written. Each connection flushes the queue at the end of each
 * read, so the requests that arrived together cost each partition one lock and one system call. Owned by one thread.
 */
public final class AppendQueue {
    private static final CompletableFuture<?> DONE = CompletableFuture.allOf();

    private record QueuedAppend(PartitionAppend append, boolean acksAll, Runnable onDone) {}

    private final Executor afterSync;

    /** Null while empty, since a map would keep the largest table that it ever needed. */
    private @Nullable Map<Log, List<QueuedAppend>> byLog;

    /** The thread that completes an fsync finishes the appends that waited for it. */
    public AppendQueue() {
        this(Runnable::run);
    }

    /** An event loop finishes its appends itself, which spares the one sync thread the building of replies. */
    public AppendQueue(Executor afterSync) {
        this.afterSync = afterSync;
    }

    /** The callback runs, on any thread, once the write is acknowledged or refused. */
    void add(PartitionAppend append, boolean acksAll, Runnable onDone) {
        if (byLog == null) {
            byLog = new LinkedHashMap<>();
        }
        byLog.computeIfAbsent(append.log(), log -> new ArrayList<>()).add(new QueuedAppend(append, acksAll, onDone));
    }

    /** Appends all queued batches. Their buffers may be released afterwards. */
    public void flush() {
        Map<Log, List<QueuedAppend>> waiting = byLog;
        if (waiting != null) {
            byLog = null;
            waiting.forEach(this::append);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A sync round is known by its future.
    private void append(Log log, List<QueuedAppend> entries) {
        List<RecordBatch> batches = new ArrayList<>(entries.size());
        for (QueuedAppend entry : entries) {
            batches.add(entry.append().takeBatch());
        }
        List<AppendResult> results = log.append(batches, AppendOrigin.CLIENT);
        CompletableFuture<?> shared = null;
        int from = 0;
        for (int i = 0; i < entries.size(); i++) {
            CompletableFuture<?> safe = results.get(i).refusal() != null
                    ? DONE
                    : log.whenAcknowledgeable(batches.get(i), entries.get(i).acksAll());
            if (shared != null && safe != shared) {
                finishAfter(shared, entries.subList(from, i), results.subList(from, i));
                from = i;
            }
            shared = safe;
        }
        finishAfter(
                requireNonNull(shared), entries.subList(from, entries.size()), results.subList(from, entries.size()));
    }

    private void finishAfter(CompletableFuture<?> safe, List<QueuedAppend> entries, List<AppendResult> results) {
        if (safe.isDone() && !safe.isCompletedExceptionally()) {
            finish(entries, results, null);
        } else {
            Futures.onDone(safe, failure -> afterSync.execute(() -> finish(entries, results, failure)));
        }
    }

    private static void finish(List<QueuedAppend> entries, List<AppendResult> results, @Nullable Throwable notSafe) {
        for (int i = 0; i < entries.size(); i++) {
            PartitionAppend append = entries.get(i).append();
            Throwable failure = notSafe != null ? notSafe : results.get(i).refusal();
            if (failure == null) {
                append.acknowledge(results.get(i));
            } else {
                append.refuse(failure);
            }
            entries.get(i).onDone().run();
        }
    }
}
