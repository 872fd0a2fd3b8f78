package dev.sololog.tools;

import static java.util.Objects.requireNonNullElse;

import dev.sololog.tools.cli.ClientLog;
import dev.sololog.tools.cli.FailureMessages;
import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.cli.Tool;
import dev.sololog.tools.cli.ToolException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Runs one command of {@code bin/sololog}. Any failure exits 1. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        preloadJmx();
        // picocli would otherwise load converters for these on every start.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
        ClientLog.install(Arrays.asList(args).contains("--debug"));
        Terminal terminal = Terminal.ofProcess();
        System.setErr(terminal.err());
        Runtime.getRuntime().addShutdownHook(new Thread(terminal::stop, "stop"));
        System.exit(Boolean.getBoolean("sololog.rehearsal") ? Rehearsal.run(args[0], args[1]) : run(terminal, args));
    }

    /** Every Kafka client registers with JMX, whose start takes a sixth of a short command. Overlap it with parsing. */
    private static void preloadJmx() {
        Thread preload = new Thread(ManagementFactory::getPlatformMBeanServer, "preload");
        preload.setDaemon(true);
        preload.start();
    }

    /** Returns the exit status. */
    static int run(Terminal terminal, String... args) {
        try {
            try {
                dispatch(terminal, List.of(args));
            } finally {
                terminal.finish();
            }
        } catch (Terminal.ClosedPipe e) {
            // The reader has all that it wanted, as with `| head`.
            return terminal.failed() ? 1 : 0;
        } catch (IOException | RuntimeException e) {
            terminal.error(FailureMessages.explain(e));
            if (Arrays.asList(args).contains("--debug")) {
                e.printStackTrace(terminal.err());
            }
        }
        return terminal.failed() ? 1 : 0;
    }

    private static void dispatch(Terminal terminal, List<String> args) throws IOException {
        if (args.isEmpty()) {
            terminal.err().print(Commands.overview());
            throw new ToolException("Name a command.");
        }
        String name = args.get(0);
        List<String> rest = args.subList(1, args.size());
        switch (name) {
            case "--version" -> terminal.println(version());
            case "--help", "-h", "help" -> {
                if (rest.isEmpty()) {
                    terminal.out().print(Commands.overview());
                } else {
                    runCommand(terminal, rest.get(0), List.of("--help"));
                }
            }
            default -> runCommand(terminal, name, rest);
        }
    }

    private static void runCommand(Terminal terminal, String name, List<String> args) throws IOException {
        CommandLine parser = Commands.parser(name);
        try {
            parser.parseArgs(new OldSpellings(name, parser.getCommandSpec()).modernize(args));
        } catch (ParameterException e) {
            throw new ToolException(UsageErrors.explain(e, name, args), e);
        }
        if (parser.isUsageHelpRequested()) {
            terminal.out().print(parser.getUsageMessage(CommandLine.Help.Ansi.OFF));
        } else if (parser.isVersionHelpRequested()) {
            terminal.println(version());
        } else {
            parser.<Tool>getCommand().run(terminal);
        }
    }

    private static String version() {
        return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
