/** Health and metrics: the broker looking at itself. None of it loads before it is first asked for. */
@NullMarked
package dev.sololog.monitor;

import org.jspecify.annotations.NullMarked;
