package dev.sololog.storage.cleaner;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.disk.CachedFile;
import dev.sololog.storage.log.LocalLog;
import dev.sololog.storage.log.LogPruner;
import dev.sololog.storage.segment.Segment;
import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.storage.segment.SegmentIndex;
import dev.sololog.storage.segment.SegmentSummary;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A compacted copy of some segments, while it is being written. Closing deletes the copy, unless it was swapped in. */
final class SegmentCopy implements Closeable {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final LocalLog log;
    private final Segment segment;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private long writtenBytes;

    /** See {@link LogPruner#beginCopy}. */
    SegmentCopy(LocalLog log, long baseOffset, long decidedBelow) throws IOException {
        this.log = log;
        this.segment = log.pruner().beginCopy(baseOffset, decidedBelow);
    }

    long sizeBytes() {
        return segment.index().sizeBytes();
    }

    void add(RecordBatch batch) throws IOException {
        if (batch.sizeInBytes() > buffer.remaining()) {
            write(buffer.flip());
            buffer.clear();
        }
        if (batch.sizeInBytes() > buffer.remaining()) {
            write(batch.bytes());
        } else {
            batch.copyTo(buffer);
        }
        segment.index().add(batch, 0, log.config().rolling().indexIntervalBytes());
    }

    private void write(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        try (CachedFile.Pin pin = segment.file().pin()) {
            pin.file().write(bytes, writtenBytes);
        }
        writtenBytes += length;
    }

    void replace(long endOffset, SegmentSummary.Arrivals arrivals, SegmentSummary.Compaction compaction)
            throws IOException {
        write(buffer.flip());
        SegmentIndex index = segment.index();
        index.skipTo(writtenBytes, endOffset);
        index.markRolled(endOffset);
        index.inherit(arrivals, compaction);
        segment.file().sync();
        segment.seal();
        if (!log.pruner().swap(segment)) {
            throw new OvertakenException("The segments from offset " + segment.baseOffset() + " of " + log.name()
                    + " can no longer be replaced");
        }
    }

    @Override
    public void close() throws IOException {
        if (segment.isCopy()) {
            segment.retire();
            for (SegmentFile kind : SegmentFile.values()) {
                log.home().folder().delete(kind.nameFor(segment.baseOffset()) + SegmentFile.CLEANED);
            }
        }
    }
}
