/** Regular expressions that clients send, compiled and matched at a bounded cost. */
@NullMarked
package dev.sololog.regex;

import org.jspecify.annotations.NullMarked;
