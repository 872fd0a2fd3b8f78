/** The Netty front end: frames in, replies out in order, within bounded memory. */
@NullMarked
package dev.sololog.network;

import org.jspecify.annotations.NullMarked;
