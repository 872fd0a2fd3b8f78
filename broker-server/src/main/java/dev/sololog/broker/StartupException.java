package dev.sololog.broker;

/** The broker could not start. The message names the cause and the remedy, and is fit to show as it is. */
public final class StartupException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
