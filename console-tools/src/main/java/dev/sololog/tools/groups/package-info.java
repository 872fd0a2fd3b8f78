/** The {@code consumer-groups} command. */
@NullMarked
package dev.sololog.tools.groups;

import org.jspecify.annotations.NullMarked;
