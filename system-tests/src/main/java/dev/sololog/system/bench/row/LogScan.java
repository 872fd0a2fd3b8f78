package dev.sololog.system.bench.row;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.system.bench.load.RawClient;

/** Reads a log that has no gaps in fetches of 1 MiB, and checks that every offset comes once. One thread owns it. */
final class LogScan {
    private final RawClient client;
    private final String topic;
    private final long endOffset;
    private long offset;
    private long bytes;

    LogScan(RawClient client, String topic, long endOffset) {
        this.client = client;
        this.topic = topic;
        this.endOffset = endOffset;
    }

    /** Fetches once, starting again from the beginning if the end had been reached. */
    void step() {
        long from = offset % endOffset;
        offset = from;
        if (client.fetch(topic, 0, from, RawClient.FETCH_BYTES, this::take) == from) {
            throw new IllegalStateException(topic + " ends at " + from + ", not at " + endOffset);
        }
    }

    long offset() {
        return offset;
    }

    double megabytes() {
        return bytes / 1e6;
    }

    private void take(RecordBatch batch) {
        if (batch.baseOffset() != offset) {
            throw new IllegalStateException("Offset " + offset + " of " + topic + " was next, but " + batch + " came");
        }
        offset = batch.nextOffset();
        bytes += batch.sizeInBytes();
    }
}
