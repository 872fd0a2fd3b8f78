/** The shared journal, which makes small appends to many logs durable with one sync. */
@NullMarked
package dev.sololog.storage.journal;

import org.jspecify.annotations.NullMarked;
