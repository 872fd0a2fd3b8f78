package dev.sololog.protocol.record;

import static dev.sololog.protocol.record.InvalidBatchException.malformed;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Parses records and checks their structure. Except with {@link Keep#EVERYTHING}, it allocates nothing per record. */
final class BatchCursor implements RecordCursor {
    /** Which parts of each record the caller will ask for. */
    enum Keep {
        NOTHING,
        KEYS,
        EVERYTHING
    }

    private static final int NULL_LENGTH = -1;

    private final RecordBatch batch;
    private final Keep keep;
    private final RecordInput input;
    private int recordsLeft;

    private long timestampDelta;
    private int offsetDelta;
    private int keyAt;
    private int keyLength;
    private int valueAt;
    private int valueLength;
    private int headersAt;
    private int headersLength;

    BatchCursor(RecordBatch batch, Keep keep) {
        this(batch, keep, Long.MAX_VALUE, HeapMeter.UNLIMITED);
    }

    BatchCursor(RecordBatch batch, Keep keep, long maxInflatedBytes, HeapMeter meter) {
        this.batch = batch;
        this.keep = keep;
        this.recordsLeft = batch.recordCount();
        this.input = RecordInput.of(batch, maxInflatedBytes, meter);
    }

    @Override
    public boolean next() {
        return next(anySize -> {});
    }

    @Override
    public boolean next(IntConsumer sizeCheck) {
        if (recordsLeft <= 0) {
            if (!input.isExhausted()) {
                throw malformed("bytes follow the " + batch.recordCount() + " records that its header announces");
            }
            return false;
        }
        recordsLeft--;
        input.dropHeld();
        int length = input.readVarint();
        sizeCheck.accept(length);
        long end = input.consumed() + length;
        input.readByte(); // attributes, none of which is defined
        timestampDelta = input.readVarlong();
        offsetDelta = input.readVarint();
        keyLength = readLength(input, end, NULL_LENGTH);
        keyAt = pass(keyLength, keep != Keep.NOTHING);
        valueLength = readLength(input, end, NULL_LENGTH);
        valueAt = pass(valueLength, keep == Keep.EVERYTHING);
        if (keep == Keep.EVERYTHING) {
            headersLength = (int) (end - input.consumed());
            headersAt = input.hold(headersLength);
            skipHeaders(new RecordInput(input.held(headersAt, headersLength)), headersLength);
        } else {
            skipHeaders(input, end);
        }
        return true;
    }

    private int pass(int length, boolean hold) {
        if (length <= 0) {
            return 0;
        }
        if (hold) {
            return input.hold(length);
        }
        input.skip(length);
        return 0;
    }

    private static void skipHeaders(RecordInput in, long end) {
        for (int left = readLength(in, end, 0); left > 0; left--) {
            in.skip(readLength(in, end, 0));
            in.skip(Math.max(0, readLength(in, end, NULL_LENGTH)));
        }
        if (in.consumed() != end) {
            throw malformed("a record is longer than its fields");
        }
    }

    private static int readLength(RecordInput in, long end, int least) {
        int length = in.readVarint();
        if (length < least || Math.max(length, 0) > end - in.consumed()) {
            throw malformed("a field of length " + length + " does not fit its record");
        }
        return length;
    }

    int offsetDelta() {
        return offsetDelta;
    }

    int keyLength() {
        return keyLength;
    }

    boolean hasKey() {
        return keyLength != NULL_LENGTH;
    }

    @Override
    public long offset() {
        return batch.baseOffset() + offsetDelta;
    }

    @Override
    public long timestamp() {
        return batch.isLogAppendTime() ? batch.maxTimestamp() : batch.baseTimestamp() + timestampDelta;
    }

    @Override
    public @Nullable ByteBuffer key() {
        if (!hasKey()) {
            return null;
        }
        return keep == Keep.KEYS ? input.view(keyAt, keyLength) : input.held(keyAt, keyLength);
    }

    @Override
    public boolean hasValue() {
        return valueLength != NULL_LENGTH;
    }

    @Override
    public @Nullable ByteBuffer value() {
        requireEverything();
        return hasValue() ? input.held(valueAt, valueLength) : null;
    }

    @Override
    public List<Header> headers() {
        requireEverything();
        RecordInput in = new RecordInput(input.held(headersAt, headersLength));
        List<Header> headers = new ArrayList<>();
        for (int left = in.readVarint(); left > 0; left--) {
            String key = new String(copy(in, in.readVarint()), UTF_8);
            int length = in.readVarint();
            headers.add(new Header(key, length == NULL_LENGTH ? null : copy(in, length)));
        }
        return headers;
    }

    @Override
    public int headerCount() {
        requireEverything();
        return new RecordInput(input.held(headersAt, headersLength)).readVarint();
    }

    private static byte[] copy(RecordInput in, int length) {
        byte[] bytes = new byte[length];
        in.held(in.hold(length), length).get(bytes);
        return bytes;
    }

    private void requireEverything() {
        if (keep != Keep.EVERYTHING) {
            throw new IllegalStateException("This cursor skips values and headers");
        }
    }

    @Override
    public void close() {
        input.close();
    }
}
