/** The benchmark's rows, one to a file. */
@NullMarked
package dev.sololog.system.bench.row;

import org.jspecify.annotations.NullMarked;
