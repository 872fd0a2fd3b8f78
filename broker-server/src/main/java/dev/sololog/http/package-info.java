/** A small HTTP server on its own event loop. It knows nothing of what it serves. */
@NullMarked
package dev.sololog.http;

import org.jspecify.annotations.NullMarked;
