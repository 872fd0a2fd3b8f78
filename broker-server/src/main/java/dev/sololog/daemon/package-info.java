/** The broker as a process: its command line, pid file, signals and logs. Only this package knows of logback. */
@NullMarked
package dev.sololog.daemon;

import org.jspecify.annotations.NullMarked;
