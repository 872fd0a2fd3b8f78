/** The one source of time and timers, so that tests can move both. */
@NullMarked
package dev.sololog.storage.time;

import org.jspecify.annotations.NullMarked;
