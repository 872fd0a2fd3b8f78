/** The {@code topics} command. */
@NullMarked
package dev.sololog.tools.topics;

import org.jspecify.annotations.NullMarked;
