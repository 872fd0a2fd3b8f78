package dev.sololog.system.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.BatchRules;
import dev.sololog.protocol.record.BatchValidator;
import dev.sololog.protocol.record.Compression;
import dev.sololog.protocol.record.RecordBatch;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Checking one produced batch of 100-byte text records. */
public class ValidationBenchmark extends Microbenchmark {
    private static final BatchRules RULES = new BatchRules(
            1024 * 1024,
            Integer.MAX_VALUE,
            false,
            false,
            Long.MAX_VALUE,
            Long.MAX_VALUE,
            null,
            Compression.DEFAULT_LEVEL);
    private static final long NOW_MS = 1_800_000_000_000L;

    @Param({"NONE", "GZIP", "SNAPPY", "LZ4", "ZSTD"})
    public Compression codec = Compression.NONE;

    @Param({"1", "500"})
    public int records;

    private ByteBuffer bytes = ByteBuffer.allocate(0);

    @Setup
    public void build() {
        SplittableRandom random = new SplittableRandom(1);
        BatchBuilder builder = new BatchBuilder().compression(codec);
        for (int i = 0; i < records; i++) {
            String line =
                    "{\"user\":" + random.nextInt() + ",\"event\":\"page-view\",\"session\":" + random.nextLong() + "}";
            builder.add(NOW_MS, null, "%-100s".formatted(line).getBytes(UTF_8));
        }
        RecordBatch batch = builder.build();
        bytes = ByteBuffer.allocateDirect(batch.sizeInBytes())
                .put(batch.bytes())
                .flip(); // As it comes from a socket.
    }

    @Benchmark
    public RecordBatch validate() {
        return BatchValidator.validate(bytes, RULES, NOW_MS);
    }
}
