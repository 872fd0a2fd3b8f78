package dev.sololog.tools.client;

import dev.sololog.tools.cli.ToolException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** What {@code --topic} and {@code --include} take: names or regular expressions, separated by commas. */
public final class TopicPattern {
    private TopicPattern() {}

    public static Pattern compile(String expression) {
        try {
            return Pattern.compile(String.join("|", parts(expression)));
        } catch (PatternSyntaxException e) {
            throw new ToolException("'" + expression + "' is not a regular expression: " + e.getDescription() + ".", e);
        }
    }

    /** A part that is a topic's name means that topic alone, so deleting {@code a.b} spares {@code a-b}. */
    public static NavigableSet<String> select(String expression, Set<String> topics) {
        NavigableSet<String> selected = new TreeSet<>();
        for (String part : parts(expression)) {
            if (topics.contains(part)) {
                selected.add(part);
            } else {
                topics.stream().filter(compile(part).asMatchPredicate()).forEach(selected::add);
            }
        }
        return selected;
    }

    /** Splits at commas, but not at the one in <code>{1,3}</code>. */
    public static List<String> parts(String expression) {
        String bare = expression.replace(" ", "").replaceAll("^[\"']+|[\"']+$", "");
        return List.of(bare.split(",(?![0-9]*})", -1));
    }
}
