/** Requests that show and change settings. */
@NullMarked
package dev.sololog.api.config;

import org.jspecify.annotations.NullMarked;
