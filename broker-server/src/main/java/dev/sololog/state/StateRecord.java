package dev.sololog.state;

import org.jspecify.annotations.Nullable;

/** The new value of one key of a state machine. A null value removes the key. */
@SuppressWarnings("ArrayRecordComponent") // Carried from an encoder to a decoder, never compared.
public record StateRecord(byte[] key, byte @Nullable [] value) {}
