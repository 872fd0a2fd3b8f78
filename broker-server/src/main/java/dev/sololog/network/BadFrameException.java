package dev.sololog.network;

/** A client sent what no Kafka client would, so its connection is closed. The message says what, for the log. */
final class BadFrameException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadFrameException(String message) {
        super(message, null, false, false);
    }
}
