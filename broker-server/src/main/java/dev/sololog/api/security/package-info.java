/** Logging in, and the administration of users and ACLs. */
@NullMarked
package dev.sololog.api.security;

import org.jspecify.annotations.NullMarked;
