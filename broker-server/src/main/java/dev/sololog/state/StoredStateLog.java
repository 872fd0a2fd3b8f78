package dev.sololog.state;

import static java.util.Objects.requireNonNull;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.MalformedMessageException;
import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.InvalidBatchException;
import dev.sololog.protocol.record.Marker;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogException;
import dev.sololog.storage.segment.Damage;
import dev.sololog.storage.segment.DamagedLogException;
import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.storage.space.AppendOrigin;
import dev.sololog.storage.time.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link StateLog} in a real log. Guarded by the lock of the state machine's owner, though threads that append plain
 * records may overlap where the machine allows it.
 */
public final class StoredStateLog implements StateLog {
    private final Log log;
    private final AppendOrigin origin;
    private final Clock clock;
    private @Nullable StateMachine machine;

    public StoredStateLog(Log log, AppendOrigin origin, Clock clock) {
        this.origin = origin;
        this.log = log;
        this.clock = clock;
    }

    @Override
    public void replay(StateMachine machine) {
        replayAround(machine, damage -> {
            Path dataFolder = log.directory().getParent();
            throw new UncheckedIOException(
                    "The broker's state in " + log.name() + " cannot be read: " + damage + ". Run 'sololog repair "
                            + dataFolder + "' to see what mending it would cost, or restore a backup.",
                    new DamagedLogException(damage));
        });
    }

    /** Like {@link #replay}, but reports each damaged range, in log order, and continues after it. */
    public void replayAround(StateMachine machine, Consumer<Damage> onDamage) {
        this.machine = machine;
        try {
            scanAround(onDamage);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The broker's state in " + log.name() + " cannot be read (" + e
                            + "). Check the disk, and that this user may read and write the data folder.",
                    e);
        } catch (UnknownStateException | MalformedMessageException | InvalidBatchException e) {
            throw new UnknownStateException(log.name() + " holds what this release cannot read (" + e.getMessage()
                    + "). Start the release that wrote it, or a later one.");
        }
    }

    private void scanAround(Consumer<Damage> onDamage) throws IOException {
        long offset = log.offsets().logStartOffset();
        // Compaction never moves the log start offset, so a start above 0 means that segments are missing.
        if (offset > 0) {
            onDamage.accept(new Damage(log.directory().resolve(SegmentFile.LOG.nameFor(0)), 0, 0, 0, offset));
        }
        while (offset < log.offsets().logEndOffset()) {
            try {
                log.reader().scan(offset, log.offsets().logEndOffset(), scanner -> {
                    applyStored(scanner.batch());
                    return true;
                });
                return;
            } catch (DamagedLogException e) {
                onDamage.accept(e.damage());
                offset = Math.max(offset + 1, e.damage().toOffset());
            }
        }
    }

    @Override
    public void append(List<StateRecord> records) {
        append(new BatchBuilder(), records, origin);
    }

    @Override
    public void appendUnawaited(List<StateRecord> records) {
        append(new BatchBuilder(), records, AppendOrigin.BROKER_UNAWAITED);
    }

    @Override
    public void appendTransactional(List<StateRecord> records, long producerId, short epoch) {
        append(
                new BatchBuilder()
                        .producer(producerId, epoch, RecordBatch.NO_SEQUENCE)
                        .transactional(),
                records,
                origin);
    }

    @Override
    public long appendMarker(long producerId, short epoch, boolean committed) {
        return append((committed ? Marker.COMMIT : Marker.ABORT).toBatch(producerId, epoch, clock.wallMs()), origin);
    }

    private void append(BatchBuilder builder, List<StateRecord> records, AppendOrigin from) {
        if (!records.isEmpty()) {
            long wallMs = clock.wallMs();
            for (StateRecord record : records) {
                builder.add(wallMs, record.key(), record.value());
            }
            append(builder.build(), from);
        }
    }

    private long append(RecordBatch batch, AppendOrigin from) {
        try {
            log.append(List.of(batch), from).get(0).requireOffset();
        } catch (LogException e) {
            throw new ApiException(ErrorCode.KAFKA_STORAGE_ERROR, String.valueOf(e.getMessage()));
        }

        apply(batch);
        return batch.baseOffset();
    }

    @Override
    public CompletableFuture<Void> durable() {
        return log.whenSafe().copy();
    }

    private void apply(RecordBatch batch) {
        StateMachine target = requireNonNull(machine, "replay comes first");
        if (batch.isControl()) {
            target.endTransaction(batch.producerId(), Marker.of(batch) == Marker.COMMIT);
            return;
        }
        try (RecordCursor cursor = batch.records()) {
            while (cursor.next()) {
                StateRecord record = StateRecord.at(cursor);
                if (batch.isTransactional()) {
                    target.applyTransactional(record, cursor.offset(), batch.producerId());
                } else {
                    target.apply(record, cursor.offset());
                }
            }
        }
    }

    private void applyStored(RecordBatch batch) {
        try {
            apply(batch);
        } catch (UnknownStateException e) {
            throw new UnknownStateException(e.getMessage() + " in the batch at offset " + batch.baseOffset());
        }
    }

    @Override
    public void syncNow() throws IOException {
        log.flush();
    }
}
