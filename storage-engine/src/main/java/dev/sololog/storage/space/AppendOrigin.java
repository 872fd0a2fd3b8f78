package dev.sololog.storage.space;

/** Who writes a batch. This decides when the write is refused as disk space runs out: see {@link SpacePolicy}. */
public enum AppendOrigin {
    /** A producer. Its batches are also checked against its sequence and its transaction. */
    CLIENT,
    /** The broker itself: group and transaction state, markers and delayed deliveries. */
    BROKER,
    /** The same, for a record that nothing waits for. It starts no sync round, which the next request would have to wait out. */
    BROKER_UNAWAITED,
    /** The metadata log, through which topics are deleted and retention is lowered. */
    METADATA
}
