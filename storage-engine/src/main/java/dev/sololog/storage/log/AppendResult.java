package dev.sololog.storage.log;

import org.jspecify.annotations.Nullable;

/** What became of one batch. A duplicate reports its original's offset and time. */
public record AppendResult(
        long baseOffset, long maxTimestamp, @Nullable LogException refusal) {
    static AppendResult refused(LogException refusal) {
        return new AppendResult(-1, -1, refusal);
    }
}
