package dev.sololog.system.bench.lab;

import dev.sololog.system.Command;
import dev.sololog.system.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Moves the benchmark's own files, and no others, to the disk and out of memory. */
public final class PageCache {
    private PageCache() {}

    /** Syncs every file in the folder. */
    public static void flush(Path folder) throws IOException {
        for (Path file : Folders.files(folder)) {
            try (FileChannel channel = FileChannel.open(file)) {
                channel.force(false);
            } catch (NoSuchFileException e) {
                // The broker has just deleted it.
            }
        }
    }

    /** Java cannot call {@code posix_fadvise}; GNU dd does so for a whole file when it is to copy nothing. */
    public static void evict(Path folder) throws IOException {
        flush(folder);
        for (Path file : Folders.files(folder)) {
            Command.of("dd", "if=" + file, "iflag=nocache", "count=0").run().succeeded();
        }
    }
}
