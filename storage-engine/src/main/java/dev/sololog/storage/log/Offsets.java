package dev.sololog.storage.log;

/**
 * A log's landmarks at one moment, in rising order.
 *
 * @param stable below this, every transaction is durably decided
 * @param highWatermark below this, records may be read
 * @param end the offset that the next record gets
 */
public record Offsets(long start, long stable, long highWatermark, long end) {
    /** Where reading stops. */
    public long bound(boolean committedOnly) {
        return committedOnly ? stable : highWatermark;
    }
}
