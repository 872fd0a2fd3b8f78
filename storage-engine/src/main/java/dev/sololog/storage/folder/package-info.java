/** The data folder's identity and lock. */
@NullMarked
package dev.sololog.storage.folder;

import org.jspecify.annotations.NullMarked;
