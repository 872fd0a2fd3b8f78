/** The entry point of the command-line tools, and the list of commands. */
@NullMarked
package dev.sololog.tools;

import org.jspecify.annotations.NullMarked;
