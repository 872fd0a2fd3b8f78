/** Retention and compaction, in the background. */
@NullMarked
package dev.sololog.storage.cleaner;

import org.jspecify.annotations.NullMarked;
