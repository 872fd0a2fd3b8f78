package dev.sololog.tools.repair;

import dev.sololog.tools.cli.Terminal;
import dev.sololog.tools.cli.Tool;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Sets damaged bytes aside, so that consumers read past them.",
            "",
            "The broker must be stopped. Every valid batch keeps its offset. Without --execute nothing is changed."
        },
        footer = "  sololog repair -c config/server.properties --execute")
public final class RepairTool extends Tool {
    @Mixin
    StoppedFolder folder = new StoppedFolder();

    @Option(names = "--execute", description = "Repair, rather than show what would be set aside.")
    boolean execute;

    @Override
    public void run(Terminal terminal) throws IOException {
        Survey survey = new Survey(terminal);
        if (execute) {
            folder.change(store -> survey.run(
                    store, damaged -> damaged.repair(store).forEach(file -> survey.print("Set aside as " + file))));
        } else {
            folder.rehearse(store -> survey.run(store, damaged -> {}));
        }
        survey.print(survey.summary());
        if (survey.foundDamage()) {
            survey.print(
                    execute
                            ? "Repaired. Consumers now read past the lost offsets."
                            : "Nothing was changed. With --execute those bytes are set aside, and consumers read past them.");
        }
    }
}
