/** Record batches in Kafka's v2 format: reading, checking, building and filtering them, with every codec. */
@NullMarked
package dev.sololog.protocol.record;

import org.jspecify.annotations.NullMarked;
