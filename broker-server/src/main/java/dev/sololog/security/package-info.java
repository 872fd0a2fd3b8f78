/** Who is calling. */
@NullMarked
package dev.sololog.security;

import org.jspecify.annotations.NullMarked;
