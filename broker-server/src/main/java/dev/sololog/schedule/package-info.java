/** Delayed delivery: records wait in one topic and are appended to another when due, exactly once. */
@NullMarked
package dev.sololog.schedule;

import org.jspecify.annotations.NullMarked;
