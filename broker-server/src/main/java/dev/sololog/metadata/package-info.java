/** Topics, their settings and producer ids: what the metadata log holds, and the operations that change it. */
@NullMarked
package dev.sololog.metadata;

import org.jspecify.annotations.NullMarked;
