package dev.sololog.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.protocol.record.BatchBuilder;
import dev.sololog.protocol.record.Compression;
import dev.sololog.protocol.record.Header;
import dev.sololog.protocol.record.Marker;
import dev.sololog.protocol.record.RecordBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpLogTest {
    @TempDir
    Path folder;

    private final RecordBatch data = new BatchBuilder()
            .compression(Compression.GZIP)
            .producer(16, (short) 0, 5)
            .transactional()
            .add(1000, "a".getBytes(UTF_8), "é\n".getBytes(UTF_8), List.of(new Header("h", null)))
            .add(1001, null, null)
            .build();
    private final RecordBatch marker = Marker.COMMIT.toBatch(16, (short) 0, 1002);

    private byte[] log() {
        data.assign(10, 0);
        marker.assign(12, 0);
        return ByteBuffer.allocate(data.sizeInBytes() + marker.sizeInBytes())
                .put(data.bytes())
                .put(marker.bytes())
                .array();
    }

    private Run dump(String suffix, byte[] content, Object... flags) throws IOException {
        Path file = Files.write(folder.resolve("00000000000000000010" + suffix), content);
        return Run.of(Stream.concat(Stream.of("dump-log", "--files", file), Stream.of(flags))
                .map(String::valueOf)
                .toArray(String[]::new));
    }

    @Test
    void printsBatchesAndRecordsInKafkasLayout() throws IOException {
        List<String> lines = dump(".log", log(), "--print-data-log").lines();
        assertThat(lines)
                .hasSize(7)
                .containsSequence(
                        "Log starting offset: 10",
                        "baseOffset: 10 lastOffset: 11 count: 2 baseSequence: 5 lastSequence: 6 producerId: 16 producerEpoch: 0"
                                + " partitionLeaderEpoch: 0 isTransactional: true isControl: false deleteHorizonMs: OptionalLong.empty"
                                + " position: 0 CreateTime: 1001 size: " + data.sizeInBytes()
                                + " magic: 2 compresscodec: gzip crc: "
                                + Integer.toUnsignedLong(data.crc()) + " isvalid: true",
                        "| offset: 10 CreateTime: 1000 keySize: 1 valueSize: 3 sequence: 5 headerKeys: [h] key: a payload: é\\x0a",
                        "| offset: 11 CreateTime: 1001 keySize: -1 valueSize: -1 sequence: 6 headerKeys: []");
        assertThat(lines.get(6)).endsWith("endTxnMarker: COMMIT coordinatorEpoch: 0");
        assertThat(dump(".log", log(), "--output", "json", "--max-bytes", data.sizeInBytes())
                        .lines())
                .singleElement()
                .asString()
                .startsWith("{\"baseOffset\":10,");
    }

    @Test
    void reportsDamageAndGoesOnWhereItCan() throws IOException {
        byte[] flipped = log();
        flipped[RecordBatch.HEADER_BYTES] ^= 1;
        assertThat(dump(".log", flipped, "--print-data-log")
                        .fails("position 0: the batch fails its CRC")
                        .out())
                .contains("isvalid: false", "COMMIT");
        dump(".log", Arrays.copyOf(log(), data.sizeInBytes() + 70)).fails("the last 70 bytes");
        ByteBuffer foreign =
                new BatchBuilder().add(0, new byte[] {0, 1, 9, 9}, null).build().bytes();
        Path other = Files.write(folder.resolve("00.log"), new byte[0]);
        try (FileChannel file = FileChannel.open(other, StandardOpenOption.WRITE)) {
            file.write(foreign);
        }
        Run.of("dump-log", "--offsets-decoder", "--files", other.toString()).fails("for __consumer_offsets only");
        dump(".txt", log()).fails("not a segment file");
        Run.of("dump-log", "--files", folder + "/0.log").fails("no such file");
    }

    @Test
    void printsAndChecksIndexes() throws IOException {
        dump(".log", log()).ok();
        assertThat(dump(
                                ".index",
                                ByteBuffer.allocate(24)
                                        .putInt(2)
                                        .putInt(data.sizeInBytes())
                                        .array())
                        .lines())
                .hasSize(2)
                .endsWith("offset: 12 position: " + data.sizeInBytes());
        dump(".index", ByteBuffer.allocate(8).putInt(2).putInt(3).array())
                .fails("no batch for offset 12 at position 3");
        assertThat(dump(
                                ".timeindex",
                                ByteBuffer.allocate(12).putLong(1001).putInt(1).array())
                        .lines())
                .endsWith("timestamp: 1001 offset: 11");
        dump(".timeindex", new byte[5]).fails("middle of an entry");
        byte[] abort = ByteBuffer.allocate(34)
                .putShort((short) 0)
                .putLong(16)
                .putLong(10)
                .putLong(12)
                .putLong(13)
                .array();
        assertThat(dump(".txnindex", abort).lines())
                .endsWith("version: 0 producerId: 16 firstOffset: 10 lastOffset: 12 lastStableOffset: 13");
    }
}
