/** One short handler for each request. A handler only translates between messages and a service. */
@NullMarked
package dev.sololog.api;

import org.jspecify.annotations.NullMarked;
