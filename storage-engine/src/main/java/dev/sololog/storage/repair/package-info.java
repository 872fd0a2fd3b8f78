/** Checks the logs of a stopped broker, and sets their damage aside. */
@NullMarked
package dev.sololog.storage.repair;

import org.jspecify.annotations.NullMarked;
