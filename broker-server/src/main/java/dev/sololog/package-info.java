/** Sololog's public Java API: a broker inside your own program or test. Every package below this one is internal. */
@NullMarked
package dev.sololog;

import org.jspecify.annotations.NullMarked;
