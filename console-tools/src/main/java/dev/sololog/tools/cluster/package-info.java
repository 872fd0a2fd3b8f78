/** The commands that describe the broker itself. */
@NullMarked
package dev.sololog.tools.cluster;

import org.jspecify.annotations.NullMarked;
