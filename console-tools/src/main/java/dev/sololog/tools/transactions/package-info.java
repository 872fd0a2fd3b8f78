/** The {@code transactions} command. */
@NullMarked
package dev.sololog.tools.transactions;

import org.jspecify.annotations.NullMarked;
