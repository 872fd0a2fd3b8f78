package dev.sololog.registry;

import dev.sololog.protocol.ApiException;
import dev.sololog.registry.RegistryException.Code;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Authorizer;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which names a subject may have, and who may use it. The rights on a subject are those on its topic. */
record Subjects(SchemaIndex index, Authorizer authorizer) {
    /** Stands for all subjects, in settings and modes. */
    static final String GLOBAL = "";

    private static final int MAX_CHARS = 1000;
    private static final String DEFAULT_CONTEXT = ":.:";

    /** Gives the name without the prefix of the default context. */
    static String requireLegal(String given) {
        String name = given.startsWith(DEFAULT_CONTEXT) ? given.substring(DEFAULT_CONTEXT.length()) : given;
        if (name.startsWith(":.") || name.startsWith(":*:")) {
            throw Code.INVALID_SUBJECT.because(
                    "Sololog's registry has no contexts. Use a subject that does not begin with ':.'.");
        }
        if (name.isEmpty()
                || name.length() > MAX_CHARS
                || name.equals("__GLOBAL")
                || name.equals("__EMPTY")
                || name.chars().anyMatch(Character::isISOControl)) {
            throw Code.INVALID_SUBJECT.because("A subject has 1 to " + MAX_CHARS
                    + " characters, none of them a control character, and is not __GLOBAL or __EMPTY.");
        }
        return name;
    }

    /** The subject that the name stands for, which differs if it has an alias. */
    String resolve(String name) {
        String subject = requireLegal(name);
        return index.settingsOf(subject).getOrDefault(SubjectConfig.ALIAS, subject);
    }

    /** Resolves the name, and throws unless the caller has the right on that subject. */
    String require(Caller caller, Operation operation, String name) {
        String subject = resolve(name);
        authorize(caller, operation, subject);
        return subject;
    }

    void authorize(Caller caller, Operation operation, String subject) {
        try {
            if (subject.equals(GLOBAL)) {
                authorizer.requireOnCluster(caller, operation);
            } else {
                authorizer.require(caller, operation, ResourceType.TOPIC, topicOf(subject));
            }
        } catch (ApiException refusal) {
            throw Code.FORBIDDEN.because(refusal.getMessage()
                    + (subject.equals(GLOBAL) ? "" : " A subject's topic is its name without -key or -value."));
        }
    }

    boolean maySee(Caller caller, String subject) {
        return authorizer.allows(caller, Operation.DESCRIBE, ResourceType.TOPIC, topicOf(subject));
    }

    /** Whoever may see a schema may also see those that it refers to, or could not use it. */
    boolean maySeeAny(Caller caller, List<Version> versions) {
        Set<Version> seen = new HashSet<>(versions);
        if (versions.stream().anyMatch(version -> maySee(caller, version.subject()))) {
            return true;
        }
        Map<Version, List<Version>> referrers = index.referrers(true);
        for (Deque<Version> left = new ArrayDeque<>(versions); !left.isEmpty(); ) {
            for (Version referrer : referrers.getOrDefault(left.remove(), List.of())) {
                if (maySee(caller, referrer.subject())) {
                    return true;
                }
                if (seen.add(referrer)) {
                    left.add(referrer);
                }
            }
        }
        return false;
    }

    private static String topicOf(String subject) {
        return subject.endsWith("-key") || subject.endsWith("-value")
                ? subject.substring(0, subject.lastIndexOf('-'))
                : subject;
    }

    /** Oldest first. Throws if there are none. */
    List<Version> requireVersions(String subject, boolean withDeleted) {
        List<Version> versions = index.versionsOf(subject, withDeleted);
        if (versions.isEmpty()) {
            throw Code.NO_SUBJECT.because("Subject '" + subject + "' not found.");
        }
        return versions;
    }

    Version requireVersion(String subject, int number, boolean withDeleted) {
        List<Version> versions = requireVersions(subject, withDeleted);
        return number == Version.LATEST
                ? versions.get(versions.size() - 1)
                : versions.stream()
                        .filter(each -> each.number() == number)
                        .findAny()
                        .orElseThrow(() -> Code.NO_VERSION.because("Version " + number + " not found."));
    }
}
