/** The benchmark's command. docs/performance.md gives the method. */
@NullMarked
package dev.sololog.system.bench;

import org.jspecify.annotations.NullMarked;
