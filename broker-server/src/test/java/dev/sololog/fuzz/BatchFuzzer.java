package dev.sololog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.BatchRules;
import dev.sololog.protocol.record.BatchValidator;
import dev.sololog.protocol.record.Compression;
import dev.sololog.protocol.record.Header;
import dev.sololog.protocol.record.InvalidBatchException;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A producer's batch, after one byte that picks the topic's rules and whether length and checksum are made right. It
 * must be refused, or else be readable to its end by any consumer.
 */
public final class BatchFuzzer {
    private static final long WALL_MS = 1_800_000_000_000L;
    private static final int SEAL = 0x80;

    private BatchFuzzer() {}

    static List<byte[]> examples() {
        List<byte[]> examples = new ArrayList<>();
        for (Compression codec : Compression.values()) {
            ByteBuffer batch = new BatchBuilder()
                    .compression(codec)
                    .add(WALL_MS, "key".getBytes(UTF_8), "value ".repeat(20).getBytes(UTF_8))
                    .add(WALL_MS + 1, null, null, List.of(new Header("header", new byte[2])))
                    .build()
                    .bytes();
            examples.add(ByteBuffer.allocate(1 + batch.remaining())
                    .put((byte) (SEAL | 7))
                    .put(batch)
                    .array());
        }
        return examples;
    }

    public static void fuzzerTestOneInput(byte[] input) {
        int flags = input.length == 0 ? 0 : input[0];
        byte[] bytes = Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
        if ((flags & SEAL) != 0 && bytes.length >= RecordBatch.HEADER_BYTES) {
            ByteBuffer.wrap(bytes).putLong(0).putInt(bytes.length - RecordBatch.PREFIX_BYTES);
            Checksums.sealBatch(bytes, 0, bytes.length);
        }
        Compression target = (flags & 7) < Compression.values().length ? Compression.values()[flags & 7] : null;
        BatchRules rules = new BatchRules(
                1 << 16, 1 << 18, (flags & 8) != 0, (flags & 16) != 0, Long.MAX_VALUE, 3_600_000, target, 0);
        RecordBatch stored;
        try {
            stored = BatchValidator.validate(ByteBuffer.wrap(bytes), rules, WALL_MS);
        } catch (InvalidBatchException refused) {
            return;
        }
        assertThat(stored.hasPlausibleHeader() && stored.hasValidCrc()).isTrue();
        long count = 0;
        try (RecordCursor records = stored.records()) {
            while (records.next()) {
                assertThat(records.offset()).isEqualTo(count++);
                assertThat(records.timestamp()).isLessThanOrEqualTo(stored.maxTimestamp());
                assertThat(records.headers()).doesNotContainNull();
            }
        }
        assertThat(count).isEqualTo(stored.recordCount()).isEqualTo(stored.nextOffset());
    }
}
