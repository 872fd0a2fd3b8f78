package dev.sololog.system.bench.lab;

/** A broker that the benchmark can measure. */
public enum Contender {
    SOLOLOG,
    KAFKA;

    @Override
    public String toString() {
        return this == SOLOLOG ? "Sololog" : "Kafka";
    }
}
