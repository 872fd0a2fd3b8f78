/** Reaching the broker through the official Kafka client: shared options and look-ups. */
@NullMarked
package dev.sololog.tools.client;

import org.jspecify.annotations.NullMarked;
