package dev.sololog.system;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole trees of files. */
public final class Folders {
    private Folders() {}

    /** Does nothing if the folder is missing, and follows no link. */
    public static void delete(Path folder) {
        if (Files.notExists(folder)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files at any depth, in order of name. A running broker may rename and delete them meanwhile. */
    public static List<Path> files(Path folder) {
        List<Path> files = new ArrayList<>();
        File[] entries = folder.toFile().listFiles();
        for (File entry : entries == null ? new File[0] : entries) {
            files.addAll(entry.isDirectory() ? files(entry.toPath()) : List.of(entry.toPath()));
        }
        Collections.sort(files);
        return files;
    }
}
