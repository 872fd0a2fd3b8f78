package dev.sololog.storage.cleaner;

import java.io.IOException;

/** Something else has changed a log since its cleaning was planned. That is no failure: the next step plans afresh. */
final class OvertakenException extends IOException {
    private static final long serialVersionUID = 1;

    OvertakenException(String message) {
        super(message);
    }
}
