/** Requests that write, read, find and delete records. */
@NullMarked
package dev.sololog.api.record;

import org.jspecify.annotations.NullMarked;
