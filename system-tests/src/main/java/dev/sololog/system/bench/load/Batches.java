package dev.sololog.system.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.Compression;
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

    /** Events of about 150 bytes, which compress as an application's would. */
    public static RecordBatch json(int records, Compression codec) {
        BatchBuilder batch = new BatchBuilder().compression(codec);
        SplittableRandom random = new SplittableRandom(records);
        long nowMs = System.currentTimeMillis();
        for (int i = 0; i < records; i++) {
            String event = """
                    {"id":"%016x","time":%d,"user":%d,"type":"page_view","path":"/products/%d","session":"%08x","load_ms":%d,"ok":true}""".formatted(
                            random.nextLong(),
                            nowMs + i,
                            random.nextInt(1_000_000),
                            random.nextInt(10_000),
                            random.nextInt(),
                            random.nextInt(1000));
            batch.add(nowMs, null, event.getBytes(UTF_8));
        }
        return batch.build();
    }
}
