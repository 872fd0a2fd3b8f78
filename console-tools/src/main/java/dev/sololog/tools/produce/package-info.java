/** The {@code produce} command: lines of standard input become records. */
@NullMarked
package dev.sololog.tools.produce;

import org.jspecify.annotations.NullMarked;
