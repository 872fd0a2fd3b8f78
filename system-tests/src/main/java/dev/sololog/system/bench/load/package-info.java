/** Puts load on a broker and checks each answer. Nothing here knows which broker it talks to. */
@NullMarked
package dev.sololog.system.bench.load;

import org.jspecify.annotations.NullMarked;
