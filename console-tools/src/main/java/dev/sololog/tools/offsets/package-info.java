/** The commands that look up and cut a log by offset. */
@NullMarked
package dev.sololog.tools.offsets;

import org.jspecify.annotations.NullMarked;
