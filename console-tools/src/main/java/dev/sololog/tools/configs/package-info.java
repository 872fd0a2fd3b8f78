/** The {@code configs} command: settings of topics and brokers, and SCRAM users. */
@NullMarked
package dev.sololog.tools.configs;

import org.jspecify.annotations.NullMarked;
