/** Kafka's wire encoding: what the generated codecs in {@code dev.sololog.protocol.message} are made of. */
@NullMarked
package dev.sololog.protocol;

import org.jspecify.annotations.NullMarked;
