package dev.sololog.protocol.record;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.xxhash.XXHashFactory;
import org.xerial.snappy.SnappyOutputStream;

/** Compressing streams whose output every Kafka client can read. */
final class Encoders {
    private static final int GZIP_BUFFER_BYTES = 8192;
    /** Kafka's default for {@code compression.lz4.level}, which there too means the fast compressor. */
    private static final int LZ4_FAST_LEVEL = 9;

    private static final long UNKNOWN_SIZE = -1;

    private Encoders() {}

    static OutputStream open(Compression codec, int level, OutputStream out) throws IOException {
        NativeLibraries.load(codec);
        return switch (codec) {
            case NONE -> out;
            case GZIP -> new BufferedOutputStream(new LevelledGzip(out, level));
            case SNAPPY -> new SnappyOutputStream(out);
            case LZ4 -> lz4(out, level);
            case ZSTD ->
                new BufferedOutputStream(new ZstdOutputStreamNoFinalizer(out, RecyclingBufferPool.INSTANCE, level));
        };
    }

    private static OutputStream lz4(OutputStream out, int level) throws IOException {
        LZ4Factory lz4 = LZ4Factory.fastestInstance();
        return new LZ4FrameOutputStream(
                out,
                LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                UNKNOWN_SIZE,
                level <= 0 || level == LZ4_FAST_LEVEL ? lz4.fastCompressor() : lz4.highCompressor(level),
                XXHashFactory.safeInstance().hash32(),
                LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE);
    }

    private static final class LevelledGzip extends GZIPOutputStream {
        LevelledGzip(OutputStream out, int level) throws IOException {
            super(out, GZIP_BUFFER_BYTES);
            if (level > 0) {
                def.setLevel(level);
            }
        }
    }
}
