/** The {@code storage} command, which keeps start-up scripts written for Kafka working. */
@NullMarked
package dev.sololog.tools.storage;

import org.jspecify.annotations.NullMarked;
