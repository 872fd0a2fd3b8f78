package dev.sololog.metadata;

import java.util.concurrent.CompletableFuture;

/** Hands out producer ids from blocks that are reserved durably, so none is ever used twice. Guarded by its monitor. */
public final class ProducerIds {
    private static final int BLOCK_SIZE = 1000;

    private final Metadata metadata;
    private long next;
    private long blockEnd;

    public ProducerIds(Metadata metadata) {
        this.metadata = metadata;
    }

    public CompletableFuture<Long> next() {
        long id = take();
        return id >= 0 ? CompletableFuture.completedFuture(id) : metadata.submit(this::takeOrReserve);
    }

    private long takeOrReserve() {
        long id = take();
        if (id < 0) {
            id = metadata.state().reservedProducerIds();
            metadata.commit(MetadataState.producerIdsRecord(id + BLOCK_SIZE));
            synchronized (this) {
                next = id + 1;
                blockEnd = id + BLOCK_SIZE;
            }
        }
        return id;
    }

    private synchronized long take() {
        return next < blockEnd ? next++ : -1;
    }
}
