package dev.sololog.protocol.record;

/** Record batches laid end to end, in memory or in a file. */
public interface Records {
    int sizeInBytes();
}
