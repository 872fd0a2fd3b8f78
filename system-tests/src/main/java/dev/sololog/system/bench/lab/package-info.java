/** Starts, shares and meters the brokers under test, and keeps their files in bounds. */
@NullMarked
package dev.sololog.system.bench.lab;

import org.jspecify.annotations.NullMarked;
