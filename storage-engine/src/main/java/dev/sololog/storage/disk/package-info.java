/** The one narrow way to files, so that a test can cut the power between any two operations. */
@NullMarked
package dev.sololog.storage.disk;

import org.jspecify.annotations.NullMarked;
