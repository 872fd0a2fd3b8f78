package dev.sololog.protocol.record;

import static dev.sololog.protocol.record.InvalidBatchException.malformed;

import dev.sololog.protocol.record.InvalidBatchException.Defect;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.function.IntPredicate;

/** Streams the records of one batch into a new one, on one thread, without holding any of them whole. */
final class BatchRewriter {
    private final RecordBatch source;
    private final HeapMeter meter;
    private final RecordOutput target;
    private final RecordOutput recordStart = new RecordOutput();
    private int flags;
    private long baseTimestamp;
    private boolean renumber;
    private int maxBytes = Integer.MAX_VALUE;
    private int count;
    private long maxTimestamp = RecordBatch.NO_TIMESTAMP;

    BatchRewriter(RecordBatch source, HeapMeter meter) {
        this(source, source.sizeInBytes(), meter);
    }

    BatchRewriter(RecordBatch source, int expectedBytes, HeapMeter meter) {
        this.meter = meter;
        this.source = source;
        // Leave room for a codec's framing: growing the array later would need three times the size of a large batch.
        this.target = RecordOutput.afterHeader(expectedBytes + expectedBytes / 64, meter);
        this.flags = source.attributes() & ~RecordBatch.CODEC_BITS;
        this.baseTimestamp = source.baseTimestamp();
    }

    /**
     * The delete horizon is stored in the base timestamp field (KIP-534), so every record's timestamp delta changes.
     */
    BatchRewriter deleteHorizon(OptionalLong horizonMs) {
        if (horizonMs.isPresent()) {
            flags |= RecordBatch.DELETE_HORIZON_BIT;
            baseTimestamp = horizonMs.getAsLong();
        }
        return this;
    }

    /** Gives the records consecutive offsets, whatever they had. */
    BatchRewriter renumber() {
        renumber = true;
        return this;
    }

    BatchRewriter maxBytes(int limit) {
        maxBytes = limit;
        return this;
    }

    /** Copies the records whose index passes. A batch that ends up empty is a bare header. */
    RecordBatch rewrite(IntPredicate keep, Compression codec, int level) {
        try (RecordInput in = RecordInput.of(source, Long.MAX_VALUE, meter);
                OutputStream out = codec.encoder(level, target)) {
            for (int index = 0; index < source.recordCount(); index++) {
                copyRecord(in, out, keep.test(index));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        checkSize();
        return count == 0
                ? finish(ByteBuffer.allocate(RecordBatch.HEADER_BYTES), Compression.NONE)
                : finish(target.view(), codec);
    }

    private void copyRecord(RecordInput in, OutputStream out, boolean keep) throws IOException {
        int length = in.readVarint();
        long end = in.consumed() + length;
        in.readByte(); // attributes
        long timestamp = source.baseTimestamp() + in.readVarlong();
        int offsetDelta = in.readVarint();
        if (end < in.consumed()) {
            throw malformed("a record is shorter than its fields");
        }
        int restBytes = (int) (end - in.consumed());
        if (!keep) {
            in.skip(restBytes);
            return;
        }
        recordStart.reset();
        recordStart.writeRecordStart(timestamp - baseTimestamp, renumber ? count : offsetDelta, restBytes);
        recordStart.writeTo(out);
        for (int left = restBytes; left > 0; left -= Workspace.CHUNK_BYTES) {
            in.transferTo(out, Math.min(left, Workspace.CHUNK_BYTES));
            checkSize();
        }
        count++;
        maxTimestamp = Math.max(maxTimestamp, timestamp);
    }

    private void checkSize() {
        if (target.size() > maxBytes) {
            throw new InvalidBatchException(
                    Defect.TOO_LARGE,
                    "In the topic's compression.type the batch is over its max.message.bytes of " + maxBytes
                            + ". Send smaller batches or raise the limit.");
        }
    }

    private RecordBatch finish(ByteBuffer bytes, Compression codec) {
        boolean keepsTime = count == 0 || source.isLogAppendTime();
        bytes.put(0, source.bytes(), 0, RecordBatch.HEADER_BYTES)
                .putInt(RecordBatch.LENGTH, bytes.limit() - RecordBatch.PREFIX_BYTES)
                .putShort(RecordBatch.ATTRIBUTES, (short) (flags | codec.id()))
                .putLong(RecordBatch.BASE_TIMESTAMP, baseTimestamp)
                .putLong(RecordBatch.MAX_TIMESTAMP, keepsTime ? source.maxTimestamp() : maxTimestamp)
                .putInt(RecordBatch.RECORD_COUNT, count);
        RecordBatch batch = RecordBatch.at(bytes, 0);
        batch.updateCrc();
        return batch;
    }
}
