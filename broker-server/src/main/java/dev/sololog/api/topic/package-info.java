/** Requests that create, describe, grow and delete topics. */
@NullMarked
package dev.sololog.api.topic;

import org.jspecify.annotations.NullMarked;
