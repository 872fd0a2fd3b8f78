package dev.sololog.storage.segment;

import java.io.IOException;

/** A read met damage in data that had been made durable. */
public final class DamagedLogException extends IOException {
    private static final long serialVersionUID = 1;

    private final transient Damage damage;

    public DamagedLogException(Damage damage) {
        super(damage.toString());
        this.damage = damage;
    }

    public Damage damage() {
        return damage;
    }
}
