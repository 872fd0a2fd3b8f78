package dev.sololog.tools.configs;

import dev.sololog.tools.cli.Output;
import dev.sololog.tools.cli.Terminal;
import java.util.List;
import java.util.Map;

/** The settings of one entity, or of all entities of a type. */
interface Settings {
    /** Shows what was changed, or with {@code all} the defaults too. */
    void describe(Terminal terminal, Output output, boolean all);

    void alter(Map<String, String> added, List<String> deleted);
}
