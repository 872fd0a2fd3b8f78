/** The {@code acls} command. */
@NullMarked
package dev.sololog.tools.acls;

import org.jspecify.annotations.NullMarked;
