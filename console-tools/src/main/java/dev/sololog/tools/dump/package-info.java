/** The {@code dump-log} command, which reads segment files with no broker running. */
@NullMarked
package dev.sololog.tools.dump;

import org.jspecify.annotations.NullMarked;
