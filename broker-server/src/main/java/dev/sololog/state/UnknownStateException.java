package dev.sololog.state;

/** A state log holds a record that this release cannot read. Going on would silently drop state. */
public final class UnknownStateException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnknownStateException(String what) {
        super(what);
    }
}
