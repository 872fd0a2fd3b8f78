package dev.sololog.protocol;

/** A request, a response or a part of one. */
public interface Message {
    /** Leaves out the fields that the version lacks, and writes the empty value for a null that it cannot carry. */
    void write(WireWriter out, short version);

    /** The first error code in the message or its parts that is not zero, or else zero. */
    default short firstError() {
        return 0;
    }
}
