/** The commands that ask the broker's HTTP port for what Kafka's protocol cannot carry. */
@NullMarked
package dev.sololog.tools.http;

import org.jspecify.annotations.NullMarked;
