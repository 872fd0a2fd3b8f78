package dev.sololog.tools.configs;

import static java.util.stream.Collectors.joining;

import dev.sololog.tools.cli.ToolException;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose settings are meant. A null name is every entity of the type, and an empty one is their default. */
record Entity(Type type, @Nullable String name) {
    enum Type {
        TOPICS,
        BROKERS,
        USERS,
        GROUPS,
        BROKER_LOGGERS,
        CLIENT_METRICS,
        CLIENTS,
        IPS;

        static Type parse(String text) {
            return Stream.of(values())
                    .filter(type -> type.plural().equals(text))
                    .findFirst()
                    .orElseThrow(() -> new ToolException("--entity-type is one of "
                            + Stream.of(values()).map(Type::plural).collect(joining(", ")) + "; not '" + text + "'."));
        }

        String plural() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        String singular() {
            return plural().substring(0, plural().length() - 1);
        }
    }

    boolean isDefault() {
        return name != null && name.isEmpty();
    }
}
