package dev.sololog.tools.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command. picocli fills the annotated fields of a subclass, whose footer holds its examples. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        separator = "=",
        optionListHeading = "%n",
        footerHeading = "%nExample:%n")
public abstract class Tool {
    @Option(names = "--debug", order = 100, description = "Show the client's log and stack traces.")
    boolean debug;

    @Option(names = "--version", order = 101, versionHelp = true, description = "Print the version.")
    boolean version;

    @Option(
            names = {"-h", "--help"},
            order = 102,
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    /** A failure is thrown, or given to {@link Terminal#error} when the rest of the work can go on. */
    public abstract void run(Terminal terminal) throws IOException;

    protected static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ToolException(otherwise);
        }
    }

    /** How many of these flags were given. */
    protected static int count(boolean... flags) {
        int given = 0;
        for (boolean flag : flags) {
            given += flag ? 1 : 0;
        }
        return given;
    }
}
