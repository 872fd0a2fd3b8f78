/** Partition logs and the store that holds them: appends, reads, group commit, checkpoints and recovery. */
@NullMarked
package dev.sololog.storage.log;

import org.jspecify.annotations.NullMarked;
