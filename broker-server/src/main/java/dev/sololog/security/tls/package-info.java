/** Keys and certificates, their renewal, and the principals that certificates stand for. */
@NullMarked
package dev.sololog.security.tls;

import org.jspecify.annotations.NullMarked;
