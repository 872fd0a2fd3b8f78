package dev.sololog.tools.client;

import dev.sololog.tools.cli.ToolException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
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

    /** Whether a topic could have this name. */
    public static boolean isName(String text) {
        return text.matches("[A-Za-z0-9._-]+");
    }

    /** A name means that topic alone, so deleting {@code a.b} spares {@code a-b}, even once {@code a.b} has gone. */
    public static NavigableSet<String> select(String expression, Set<String> topics) {
        NavigableSet<String> selected = new TreeSet<>();
        for (String part : parts(expression)) {
            Predicate<String> meant =
                    isName(part) ? part::equals : compile(part).asMatchPredicate();
            topics.stream().filter(meant).forEach(selected::add);
        }
        return selected;
    }

    /** Splits at commas, but not at the one in <code>{1,3}</code>. */
    public static List<String> parts(String expression) {
        String bare = expression.replace(" ", "").replaceAll("^[\"']+|[\"']+$", "");
        return List.of(bare.split(",(?![0-9]*})", -1));
    }
}
