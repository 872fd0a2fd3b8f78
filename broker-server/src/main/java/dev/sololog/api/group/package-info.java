/** The requests of consumer groups. Each handler translates one of them for the group coordinator. */
@NullMarked
package dev.sololog.api.group;

import org.jspecify.annotations.NullMarked;
