package dev.sololog.storage.disk;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The seeds of a simulation. {@code -Dsololog.seeds=N} runs that many, and {@code -Dsololog.seed=N} only that one. */
public final class Seeds {
    private static final int MAX_FAILURES = 10;

    /** One run. */
    public interface Run {
        void with(long seed) throws IOException;
    }

    private Seeds() {}

    public static boolean isRepeat() {
        return Long.getLong("sololog.seed") != null;
    }

    public static void forEach(int usualCount, Run run) {
        long first = Long.getLong("sololog.seed", 0);
        long end = first + Long.getLong("sololog.seeds", isRepeat() ? 1 : usualCount);
        List<String> failures = new ArrayList<>();
        Throwable firstFailure = null;
        for (long seed = first; seed < end && failures.size() < MAX_FAILURES; seed++) {
            try {
                run.with(seed);
            } catch (IOException | RuntimeException | AssertionError e) {
                failures.add("Repeat with -Dsololog.seed=" + seed + ": " + e
                        + (e.getCause() == null ? "" : ": " + e.getCause()));
                firstFailure = firstFailure == null ? e : firstFailure;
            }
        }
        if (firstFailure != null) {
            throw new AssertionError(String.join("\n", failures), firstFailure);
        }
    }
}
