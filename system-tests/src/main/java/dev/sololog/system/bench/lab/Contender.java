package dev.sololog.system.bench.lab;

import java.util.Locale;

/** A broker that the benchmark can measure. */
public enum Contender {
    SOLOLOG,
    KAFKA,
    /** No broker, but the {@link BareServer}: the limit of what one could do on this machine. */
    BARE;

    @Override
    public String toString() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
}
