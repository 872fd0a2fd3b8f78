package dev.sololog.protocol.record;

import com.github.luben.zstd.util.Native;
import dev.sololog.protocol.record.InvalidBatchException.Defect;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/**
 * Loads snappy and zstd on first use. Each extracts a native library to a file and loads it, which a read-only or
 * {@code noexec} temp folder forbids, so we look for a folder that allows both. LZ4 falls back to its Java
 * implementation by itself.
 */
public final class NativeLibraries {
    private static final String FALLBACK_PROPERTY = "sololog.native.fallback";
    private static final String SNAPPY_FOLDER_PROPERTY = "org.xerial.snappy.tempdir";
    private static final String ZSTD_FOLDER_PROPERTY = "ZstdTempFolder";

    private NativeLibraries() {}

    /**
     * Names a folder to try right after the temp folder. The choice affects the whole JVM, so an embedded broker should
     * not call this.
     */
    public static void fallBackTo(Path folder) {
        System.setProperty(FALLBACK_PROPERTY, folder.toAbsolutePath().toString());
    }

    static void load(Compression codec) {
        if (codec == Compression.SNAPPY) {
            require(codec, SnappyLibrary.FAILURE, SNAPPY_FOLDER_PROPERTY);
        } else if (codec == Compression.ZSTD) {
            require(codec, ZstdLibrary.FAILURE, ZSTD_FOLDER_PROPERTY);
        }
    }

    private static void require(Compression codec, String failure, String folderProperty) {
        if (!failure.isEmpty()) {
            throw new InvalidBatchException(
                    Defect.UNSUPPORTED_COMPRESSION,
                    "The broker cannot load its " + codec.label() + " library (" + failure + "). Start it with -D"
                            + folderProperty + " set to a folder where it may write and run files.");
        }
    }

    /** Returns why the library did not load, or an empty string if it did. */
    private static String tryToLoad(String folderProperty, Runnable loader) {
        if (System.getProperty(folderProperty) == null && !canRunFilesIn(System.getProperty("java.io.tmpdir"))) {
            otherFolders()
                    .filter(NativeLibraries::canRunFilesIn)
                    .findFirst()
                    .ifPresent(folder -> System.setProperty(folderProperty, folder));
        }
        try {
            loader.run();
            return "";
        } catch (LinkageError e) {
            return e.toString();
        }
    }

    private static Stream<String> otherFolders() {
        return Stream.concat(
                Stream.ofNullable(System.getProperty(FALLBACK_PROPERTY)),
                Stream.of("/var/tmp", System.getProperty("user.home"), System.getProperty("user.dir")));
    }

    private static boolean canRunFilesIn(String folder) {
        try {
            File probe = File.createTempFile("sololog", ".probe", new File(folder));
            boolean runs = probe.setExecutable(true) && probe.canExecute();
            Files.delete(probe.toPath());
            return runs;
        } catch (IOException e) {
            return false;
        }
    }

    private static final class SnappyLibrary {
        static final String FAILURE = tryToLoad(SNAPPY_FOLDER_PROPERTY, SnappyLibrary::load);

        /** Snappy's own error is caught here, so that its jar stays unopened until a batch needs it. */
        private static void load() {
            try {
                Snappy.maxCompressedLength(0);
            } catch (SnappyError e) {
                throw new UnsatisfiedLinkError(e.getMessage());
            }
        }
    }

    private static final class ZstdLibrary {
        static final String FAILURE = tryToLoad(ZSTD_FOLDER_PROPERTY, Native::load);
    }
}
