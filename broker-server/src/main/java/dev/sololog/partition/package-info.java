/** Writing to partitions and reading from them, for any caller. */
@NullMarked
package dev.sololog.partition;

import org.jspecify.annotations.NullMarked;
