package dev.sololog.system.bench.load;

import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.RecordBatch;
import java.util.SplittableRandom;

/** Seeded data, so that each broker gets the same bytes. */
public final class Batches {
    private Batches() {}

    /** Bytes that do not compress. */
    public static byte[] value(int bytes) {
        byte[] value = new byte[bytes];
        new SplittableRandom(bytes).nextBytes(value);
        return value;
    }

    public static RecordBatch of(int records, int valueBytes) {
        BatchBuilder batch = new BatchBuilder();
        byte[] value = value(valueBytes);
        long nowMs = System.currentTimeMillis();
        for (int i = 0; i < records; i++) {
            batch.add(nowMs, null, value);
        }
        return batch.build();
    }
}
