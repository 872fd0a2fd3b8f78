/** The commands that check and mend the data folder of a stopped broker. */
@NullMarked
package dev.sololog.tools.repair;

import org.jspecify.annotations.NullMarked;
