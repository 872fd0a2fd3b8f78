/** JMH benchmarks of the code that runs for every batch or request. docs/performance.md gives the command. */
@NullMarked
package dev.sololog.system.micro;

import org.jspecify.annotations.NullMarked;
