package dev.sololog.security.sasl;

/** Ends a conversation. The message is for the client and the log alike, so it holds nothing that the client sent. */
final class LoginFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    LoginFailure(String message) {
        super(message, null, false, false);
    }

    /** One answer for both, so that it does not tell which users exist. */
    static LoginFailure wrongUserOrPassword() {
        return new LoginFailure("Invalid username or password");
    }

    static LoginFailure actsForAnother() {
        return new LoginFailure("Client requested an authorization id that is different from username");
    }
}
