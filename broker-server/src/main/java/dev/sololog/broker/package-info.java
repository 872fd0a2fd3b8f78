/** Puts the parts together, starts them and stops them. */
@NullMarked
package dev.sololog.broker;

import org.jspecify.annotations.NullMarked;
