/** Requests about the broker itself and where to find things. */
@NullMarked
package dev.sololog.api.cluster;

import org.jspecify.annotations.NullMarked;
