/** One segment: its file of batches, its sparse indexes, and how to read it without trusting it. */
@NullMarked
package dev.sololog.storage.segment;

import org.jspecify.annotations.NullMarked;
