/** State kept as a compacted log: it changes only by applying records, at append and at start-up alike. */
@NullMarked
package dev.sololog.state;

import org.jspecify.annotations.NullMarked;
