/** The requests of transactional producers, and of the tools that look at them. */
@NullMarked
package dev.sololog.api.transaction;

import org.jspecify.annotations.NullMarked;
