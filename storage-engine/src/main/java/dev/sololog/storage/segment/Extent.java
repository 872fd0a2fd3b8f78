package dev.sololog.storage.segment;

/** Whole batches in a segment's file. Both ranges exclude their end. */
public record Extent(long fromPosition, long toPosition, long fromOffset, long toOffset) {
    public int sizeBytes() {
        return Math.toIntExact(toPosition - fromPosition);
    }

    Extent through(Extent later) {
        return new Extent(fromPosition, later.toPosition, fromOffset, later.toOffset);
    }
}
