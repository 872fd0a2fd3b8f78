package dev.sololog.system.bench.load;

import java.util.stream.IntStream;

/** The form of a stream of Produce requests, each of which holds one batch for one partition. */
public record Shape(int connections, int partitions, int records, int valueBytes, int acks) {
    public static final int ACKS_ALL = -1;
    public static final Shape SMALL = new Shape(8, 8, 1, 100, 1);

    public static final Shape BULK = new Shape(4, 8, 64, 1000, 1);

    /** One partition of large batches, for rows that read. */
    public static final Shape FILL = new Shape(1, 1, 64, 1000, 1);

    /** Small requests that wait for a sync. */
    public static Shape durable(int partitions) {
        return new Shape(16, partitions, 1, 100, ACKS_ALL);
    }

    /** Connections divide the partitions among them, or share them if there are too few. */
    int[] partitionsOf(int connection) {
        return IntStream.iterate(connection % partitions, index -> index < partitions, index -> index + connections)
                .toArray();
    }
}
