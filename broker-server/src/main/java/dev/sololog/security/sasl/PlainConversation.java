package dev.sololog.security.sasl;

import dev.sololog.security.PlainUsers;

/** PLAIN (RFC 4616): one message with the name and the password. */
final class PlainConversation implements Conversation {
    private final PlainUsers users;
    private String user = "";
    private boolean complete;

    PlainConversation(PlainUsers users) {
        this.users = users;
    }

    @Override
    public String respond(String message) {
        String[] fields = message.split("\0", -1);
        if (fields.length != 3) {
            throw new LoginFailure("A PLAIN message has three fields, separated by zero bytes");
        }
        user = fields[1];
        if (!users.accepts(user, fields[2])) {
            throw LoginFailure.wrongUserOrPassword();
        }
        if (!fields[0].isEmpty() && !fields[0].equals(user)) {
            throw LoginFailure.actsForAnother();
        }
        complete = true;
        return "";
    }

    @Override
    public String user() {
        return user;
    }

    @Override
    public boolean isComplete() {
        return complete;
    }
}
