package dev.sololog.security.acl;

import dev.sololog.security.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ACLs on one type of resource, arranged so that a check takes a hash look-up for the name and one for each length
 * of prefix, however many ACLs there are. Immutable.
 */
final class AclIndex {
    private static final String EVERYONE = Caller.principalOf(Acl.WILDCARD);
    /** No topic has it in its name, so a prefix with it stands for the names that no narrower pattern covers. */
    private static final String UNUSED = "\0";

    private record Rule(Hosts hosts, int allowed, int denied) {}

    private final boolean openIfUncovered;
    /** By name, then by principal. */
    private final Map<String, Map<String, List<Rule>>> literal = new HashMap<>();

    private final Map<String, Map<String, List<Rule>>> prefixed = new HashMap<>();
    private final int[] prefixLengths;
    /** By principal, a name from each pattern on which it is allowed something. */
    private final Map<String, Set<String>> samples = new HashMap<>();

    AclIndex(List<Acl> acls, boolean openIfUncovered) {
        this.openIfUncovered = openIfUncovered;
        for (Acl acl : acls) {
            Acl.Resources resources = acl.resources();
            Operation operation = acl.operation();
            Hosts hosts = Hosts.of(acl.host());
            (resources.prefixed() ? prefixed : literal)
                    .computeIfAbsent(resources.name(), name -> new HashMap<>(2))
                    .computeIfAbsent(acl.principal(), principal -> new ArrayList<>(1))
                    .add(
                            acl.allows()
                                    ? new Rule(hosts, operation.allows(), 0)
                                    : new Rule(hosts, 0, operation.denies()));
            if (acl.allows()) {
                samples.computeIfAbsent(acl.principal(), principal -> new HashSet<>(2))
                        .add(resources.prefixed() ? resources.name() + UNUSED : resources.name());
            }
        }
        prefixLengths = prefixed.keySet().stream()
                .mapToInt(String::length)
                .distinct()
                .sorted()
                .toArray();
    }

    /** The bits of the operations that the caller may do on the resource. */
    int allowed(Caller caller, String name) {
        Verdict verdict = new Verdict(caller);
        verdict.weigh(literal.get(name));
        verdict.weigh(literal.get(Acl.WILDCARD));
        for (int i = 0; i < prefixLengths.length && prefixLengths[i] <= name.length(); i++) {
            verdict.weigh(prefixed.get(name.substring(0, prefixLengths[i])));
        }
        return !verdict.covered && openIfUncovered ? -1 : verdict.allowed & ~verdict.denied;
    }

    boolean allowsSomewhere(Caller caller, Operation operation) {
        return Stream.of(
                        Set.of(UNUSED),
                        samples.getOrDefault(caller.principal(), Set.of()),
                        samples.getOrDefault(EVERYONE, Set.of()))
                .flatMap(Set::stream)
                .anyMatch(name -> (allowed(caller, name) & operation.bit()) != 0);
    }

    private static final class Verdict {
        private final Caller caller;
        private boolean covered;
        private int allowed;
        private int denied;

        Verdict(Caller caller) {
            this.caller = caller;
        }

        void weigh(@Nullable Map<String, List<Rule>> byPrincipal) {
            if (byPrincipal != null) {
                covered = true;
                apply(byPrincipal.getOrDefault(caller.principal(), List.of()));
                apply(byPrincipal.getOrDefault(EVERYONE, List.of()));
            }
        }

        private void apply(List<Rule> rules) {
            for (Rule rule : rules) {
                if (rule.hosts().include(caller.address())) {
                    allowed |= rule.allowed();
                    denied |= rule.denied();
                }
            }
        }
    }
}
