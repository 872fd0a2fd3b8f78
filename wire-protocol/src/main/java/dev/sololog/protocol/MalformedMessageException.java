package dev.sololog.protocol;

/** The bytes are not the message that they claim to be. */
public final class MalformedMessageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MalformedMessageException(String message) {
        super(message);
    }
}
