/** What every command shares: the terminal, output as text or JSON, input files, logging and errors. */
@NullMarked
package dev.sololog.tools.cli;

import org.jspecify.annotations.NullMarked;
