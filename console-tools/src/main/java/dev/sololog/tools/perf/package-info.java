/** The load generators, which print their figures in the layout of Kafka's. */
@NullMarked
package dev.sololog.tools.perf;

import org.jspecify.annotations.NullMarked;
