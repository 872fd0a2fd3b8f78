package dev.sololog.config.source;

import dev.sololog.config.setting.BrokerSettings;
import dev.sololog.config.setting.ConfigException;
import dev.sololog.config.setting.Syntax;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Fills in placeholders such as {@code ${file:/run/secrets.properties:password}}, as Kafka's three config providers do
 * (KIP-297). Kafka leaves one that it cannot fill as it is, which makes that text the password; here it is an error.
 */
public final class ConfigProviders {
    private static final String PREFIX = BrokerSettings.CONFIG_PROVIDERS.name() + ".";
    private static final String PACKAGE = "org.apache.kafka.common.config.provider.";

    private interface Provider {
        /** Throws a {@link ConfigException} if there is no such value. */
        String valueOf(String path, String key);
    }

    private final Pattern placeholder = Pattern.compile("\\$\\{([^}:]*):(?:([^}]*?):)?([^}:]*)}");
    private final Map<String, String> settings = new HashMap<>();
    private final Map<String, String> environment;
    private final Map<String, Provider> byName = new HashMap<>();

    private ConfigProviders(List<Assignment> assignments, Map<String, String> environment) {
        this.environment = environment;
        assignments.forEach(assignment -> settings.put(assignment.key(), assignment.value()));
    }

    /** The assignments with their placeholders filled in, and without those that set the providers up. */
    public static List<Assignment> fillIn(
            List<Assignment> assignments, Map<String, String> environment, List<String> errors) {
        Assignment declared = Assignment.last(assignments, BrokerSettings.CONFIG_PROVIDERS);
        if (declared == null) {
            return assignments;
        }
        ConfigProviders providers = new ConfigProviders(assignments, environment);
        for (String name : Syntax.Items.split(declared.value())) {
            try {
                providers.byName.put(name, providers.create(name));
            } catch (ConfigException | PatternSyntaxException | InvalidPathException e) {
                errors.add(declared.locate(String.valueOf(e.getMessage())));
            }
        }
        List<Assignment> filled = new ArrayList<>();
        for (Assignment assignment : assignments) {
            boolean isOverridden = !assignment.value().equals(providers.settings.get(assignment.key()));
            if (!isOverridden && !assignment.key().startsWith(PREFIX)) {
                filled.add(providers.fill(assignment, errors));
            }
        }
        return filled;
    }

    private Provider create(String name) {
        String parameters = PREFIX + name + ".param.";
        List<Path> allowedPaths = Syntax.Items.split(settings.getOrDefault(parameters + "allowed.paths", "")).stream()
                .map(Path::of)
                .toList();
        Pattern allowedNames = Pattern.compile(settings.getOrDefault(parameters + "allowlist.pattern", ".*"));
        return switch (settings.getOrDefault(PREFIX + name + ".class", "")) {
            case PACKAGE + "FileConfigProvider" -> (path, key) -> property(allowed(Path.of(path), allowedPaths), key);
            case PACKAGE + "DirectoryConfigProvider" ->
                (path, key) -> content(allowed(Path.of(path).resolve(key), allowedPaths));
            case PACKAGE + "EnvVarConfigProvider" -> (path, key) -> variable(key, allowedNames);
            default ->
                throw new ConfigException("Sololog loads no plug-ins. Set " + PREFIX + name + ".class to " + PACKAGE
                        + "FileConfigProvider, DirectoryConfigProvider or EnvVarConfigProvider");
        };
    }

    private Assignment fill(Assignment assignment, List<String> errors) {
        String value = placeholder.matcher(assignment.value()).replaceAll(found -> {
            Provider provider = byName.get(found.group(1));
            try {
                return Matcher.quoteReplacement(
                        provider == null
                                ? found.group()
                                : provider.valueOf(Objects.requireNonNullElse(found.group(2), ""), found.group(3)));
            } catch (ConfigException | InvalidPathException e) {
                errors.add(assignment.locate("Cannot fill in " + found.group() + ". " + e.getMessage()));
                return "";
            }
        });
        return new Assignment(assignment.key(), value, assignment.origin());
    }

    private static Path allowed(Path file, List<Path> allowedPaths) {
        if (!allowedPaths.isEmpty()
                && allowedPaths.stream().map(Path::normalize).noneMatch(file.normalize()::startsWith)) {
            throw new ConfigException(file + " is outside the provider's allowed.paths");
        }
        return file;
    }

    private static String property(Path file, String key) {
        List<String> errors = new ArrayList<>();
        List<Assignment> properties = PropertiesFile.read(file, errors);
        if (!errors.isEmpty()) {
            throw new ConfigException(errors);
        }
        return properties.stream()
                .filter(property -> property.key().equals(key))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new ConfigException(file + " has no key " + key))
                .value();
    }

    private static String content(Path file) {
        return Syntax.trim(TextFile.requireUtf8(TextFile.read(file, "file"), file.toString()));
    }

    private String variable(String name, Pattern allowedNames) {
        String value = environment.get(name);
        if (value == null || !allowedNames.matcher(name).matches()) {
            throw new ConfigException("The variable " + name
                    + (value == null ? " is not set" : " does not match the provider's allowlist.pattern"));
        }
        return value;
    }
}
