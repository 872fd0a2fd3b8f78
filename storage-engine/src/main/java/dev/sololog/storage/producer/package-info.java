/** What a log remembers of its producers: sequences for idempotence, and open transactions. */
@NullMarked
package dev.sololog.storage.producer;

import org.jspecify.annotations.NullMarked;
