/** The {@code consume} command: records go to standard output. */
@NullMarked
package dev.sololog.tools.consume;

import org.jspecify.annotations.NullMarked;
