package dev.sololog.system.bench.lab;

/** How Sololog is set for a row. Kafka is the same for both, but for the topics that a row tells it to sync. */
public enum Durability {
    /** Answers after the write, as Kafka does. */
    RELAXED,
    DEFAULT,
    /** The default, with {@link SlowSyncs} for both brokers. */
    CLOUD
}
