package dev.sololog.schedule;

import static java.util.Objects.requireNonNull;

import dev.sololog.metadata.Topic;
import dev.sololog.protocol.record.Header;
import dev.sololog.protocol.record.KeyHash;
import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.protocol.record.RecordCursor;
import dev.sololog.schedule.Intent.Place;
import dev.sololog.storage.log.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A waiting record, read into memory for delivery. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Parcel(Place place, long arrivalMs, byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
    /** Reads the records at those places, each batch once. */
    static Map<Place, Parcel> readAll(Topic room, Collection<Place> places) throws IOException {
        Map<Integer, TreeSet<Long>> wanted = new HashMap<>();
        places.forEach(place -> wanted.computeIfAbsent(place.partition(), partition -> new TreeSet<>())
                .add(place.offset()));
        Map<Place, Parcel> parcels = new HashMap<>();
        for (Map.Entry<Integer, TreeSet<Long>> partition : wanted.entrySet()) {
            Log log = room.log(partition.getKey());
            TreeSet<Long> offsets = partition.getValue();
            while (!offsets.isEmpty()) {
                long first = offsets.first();
                log.reader().scan(first, first + 1, scanner -> {
                    pick(scanner.batch(), partition.getKey(), offsets, parcels);
                    return false;
                });
                if (offsets.contains(first)) {
                    throw new IOException(
                            "The waiting record at offset " + first + " of " + log.name() + " is missing");
                }
            }
        }
        return parcels;
    }

    private static void pick(RecordBatch batch, int partition, TreeSet<Long> offsets, Map<Place, Parcel> into) {
        try (RecordCursor records = batch.records()) {
            while (!offsets.isEmpty() && offsets.first() <= batch.lastOffset() && records.next()) {
                if (records.offset() == offsets.first()) {
                    Place place = new Place(partition, requireNonNull(offsets.pollFirst()));
                    into.put(
                            place,
                            new Parcel(
                                    place,
                                    records.timestamp(),
                                    copy(records.key()),
                                    copy(records.value()),
                                    records.headers()));
                }
            }
        }
    }

    static int sizeOf(RecordCursor record) {
        long size = remaining(record.key()) + remaining(record.value());
        for (Header header : record.headers()) {
            byte[] value = header.value();
            size += header.key().length() + (value == null ? 0 : value.length);
        }
        return (int) Math.min(size, Integer.MAX_VALUE);
    }

    private static long remaining(@Nullable ByteBuffer bytes) {
        return bytes == null ? 0 : bytes.remaining();
    }

    private static byte @Nullable [] copy(@Nullable ByteBuffer bytes) {
        if (bytes == null) {
            return null;
        }
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(bytes.position(), copy);
        return copy;
    }

    /** Where the Java client would send this key. Records without one keep the order of their own partition. */
    int partitionAmong(int partitions) {
        return key == null ? place.partition() % partitions : KeyHash.partitionOf(key, partitions);
    }
}
