/** Who is calling: principals, and the users and passwords behind them. */
@NullMarked
package dev.sololog.security;

import org.jspecify.annotations.NullMarked;
