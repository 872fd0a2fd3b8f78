package dev.sololog.group;

import com.google.re2j.Pattern;
import dev.sololog.group.TopicCatalog.Topic;
import dev.sololog.group.Topics.Snapshot;
import dev.sololog.regex.Regexes;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.UUID;

/**
 * The topics that one regex matches. RE2 matches in linear time, and the matching is done a bounded amount at a time,
 * so no regex and no number of topics can hold the lock for long. Each topic is tried once.
 */
final class TopicPattern {
    private static final int STEPS_TO_COMPILE_ONE_INSTRUCTION = 100;

    private final Pattern pattern;
    private final Set<UUID> matched = new HashSet<>();
    private Snapshot done = Snapshot.NONE;
    private Snapshot scanning = Snapshot.NONE;
    private Iterator<Topic> rest = Collections.emptyIterator();

    TopicPattern(String regex) {
        pattern = compile(regex);
    }

    static Pattern compile(String regex) {
        return Regexes.compile(regex, "topic regex");
    }

    /** May still hold topics that were deleted a moment ago. */
    Set<UUID> matched() {
        return matched;
    }

    /** Returns the steps that are left. If any are, it has caught up. */
    int catchUp(Snapshot latest, int steps) {
        int left = steps;
        if (scanning.version() == Snapshot.NONE.version()) {
            left -= pattern.programSize() * STEPS_TO_COMPILE_ONE_INSTRUCTION;
        }
        while (left > 0 && done.version() != latest.version()) {
            if (rest.hasNext()) {
                left -= test(rest.next());
            } else if (done.version() != scanning.version()) {
                done = scanning;
                matched.retainAll(done.byId().keySet());
            } else {
                scanning = latest;
                rest = latest.byId().values().iterator();
            }
        }
        return left;
    }

    /** Returns the most steps that it can have taken. */
    private int test(Topic topic) {
        if (done.byId().containsKey(topic.id())) {
            return 1;
        }
        if (pattern.matches(topic.name())) {
            matched.add(topic.id());
        }
        return pattern.programSize() * topic.name().length();
    }
}
