package dev.sololog.metadata;

/** Something that has settings, by the protocol's type number. A broker with an empty name stands for the defaults. */
public record ConfigResource(byte type, String name) {
    public static final byte TOPIC = 2;
    public static final byte BROKER = 4;

    boolean isClusterDefaults() {
        return type == BROKER && name.isEmpty();
    }

    @Override
    public String toString() {
        return type == TOPIC ? "topic " + name : isClusterDefaults() ? "the broker defaults" : "broker " + name;
    }
}
