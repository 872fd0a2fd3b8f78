package dev.sololog.daemon;

/** The command cannot go on. The message is all that the user needs to see. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CommandException(String message) {
        super(message);
    }
}
