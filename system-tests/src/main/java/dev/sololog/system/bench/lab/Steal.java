package dev.sololog.system.bench.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The CPU time that a virtual machine's host has given to others, which is what most often spoils a run. */
public record Steal(long stolenTicks, long allTicks) {
    /** From user to steal; the columns after those repeat part of the first two. */
    private static final int COLUMNS = 8;

    public static Steal soFar() throws IOException {
        long[] ticks = Arrays.stream(
                        Files.readAllLines(Path.of("/proc/stat")).get(0).split(" +"), 1, 1 + COLUMNS)
                .mapToLong(Long::parseLong)
                .toArray();
        return new Steal(ticks[COLUMNS - 1], Arrays.stream(ticks).sum());
    }

    /** The share since this reading, such as {@code 3%}. */
    public String shareSince() throws IOException {
        Steal now = soFar();
        return Math.round(100.0 * (now.stolenTicks - stolenTicks) / Math.max(1, now.allTicks - allTicks)) + "%";
    }
}
