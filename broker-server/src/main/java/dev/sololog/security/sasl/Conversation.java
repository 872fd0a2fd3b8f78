package dev.sololog.security.sasl;

/** The broker's side of one login by one mechanism. */
interface Conversation {
    /** Answers the client's next message, or throws a {@link LoginFailure}. */
    String respond(String message);

    /** The name that the client has claimed, or an empty one. */
    String user();

    /** Whether the client has proved its claim. */
    boolean isComplete();
}
