/** The {@code metadata-shell} command: live metadata as a read-only tree, laid out as in ZooKeeper. */
@NullMarked
package dev.sololog.tools.shell;

import org.jspecify.annotations.NullMarked;
