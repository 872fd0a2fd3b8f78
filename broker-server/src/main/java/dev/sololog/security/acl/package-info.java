/** Who may do what: ACLs with Kafka's meaning, and the authorizer that services ask. */
@NullMarked
package dev.sololog.security.acl;

import org.jspecify.annotations.NullMarked;
