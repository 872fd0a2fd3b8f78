package dev.sololog.tools;

import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.cli.Tool;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

@Command(description = "Prints a completion script for bash and zsh.", footer = "  source <(sololog completion)")
final class CompletionTool extends Tool {
    @Override
    public void run(Terminal terminal) {
        CommandSpec root = CommandSpec.create().name("sololog").addSubcommand("server", server());
        for (String name : Commands.NAMES) {
            root.addSubcommand(name, Commands.parser(name).setCommandName(name));
        }
        terminal.println(AutoComplete.bash("sololog", new CommandLine(root)));
        for (String name : Commands.aliased()) {
            terminal.println(AutoComplete.bash(alias(name), Commands.parser(name)));
        }
    }

    /** The launcher hands {@code server} to the broker's own main class, so it has no model here. */
    private static CommandSpec server() {
        CommandSpec server = CommandSpec.create().name("server");
        for (String flag : List.of("--check", "--stop", "--override", "--version", "--help")) {
            server.addOption(OptionSpec.builder(flag).build());
        }
        return server;
    }

    private static String alias(String name) {
        return switch (name) {
            case "produce" -> "kafka-console-producer";
            case "consume" -> "kafka-console-consumer";
            default -> "kafka-" + name;
        };
    }
}
