package dev.sololog.storage.segment;

import java.nio.file.Path;

/** Bytes of a segment that are no valid batch, and the offsets they should hold. Both ranges exclude their end. */
public record Damage(Path file, long fromPosition, long toPosition, long fromOffset, long toOffset) {
    @Override
    public String toString() {
        String offsets = toOffset > fromOffset ? "offsets " + fromOffset + " to " + (toOffset - 1) : "no offsets";
        String fault = toPosition == 0 ? "missing" : "damaged from byte " + fromPosition + " to " + toPosition;
        return file + " is " + fault + " (" + offsets + ")";
    }
}
