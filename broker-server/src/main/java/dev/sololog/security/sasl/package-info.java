/** The SASL conversations, as state machines that know no socket. */
@NullMarked
package dev.sololog.security.sasl;

import org.jspecify.annotations.NullMarked;
