/** Runs Sololog, Apache Kafka and other programs as real processes on loopback, for system tests and the benchmark. */
@NullMarked
package dev.sololog.system;

import org.jspecify.annotations.NullMarked;
