/** Figures, and the table and chart made of them. */
@NullMarked
package dev.sololog.system.bench.report;

import org.jspecify.annotations.NullMarked;
