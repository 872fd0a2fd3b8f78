package dev.sololog.security;

import java.net.InetAddress;

/**
 * Who asked for an operation.
 *
 * @param principal in Kafka's spelling, such as {@code User:ANONYMOUS}
 * @param listener the name of the listener that the request arrived on
 */
public record Caller(String principal, InetAddress address, String listener, String clientId) {
    public static final String ANONYMOUS = "User:ANONYMOUS";

    @Override
    public String toString() {
        return principal + " at " + address.getHostAddress();
    }
}
