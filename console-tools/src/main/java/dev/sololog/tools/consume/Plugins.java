package dev.sololog.tools.consume;

import dev.sololog.tools.cli.ToolException;

/** Loads the formatter and deserializer classes that a user names. */
final class Plugins {
    private Plugins() {}

    static <T> T load(String className, Class<T> type) {
        try {
            return Class.forName(className.strip())
                    .asSubclass(type)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new ToolException(
                    "There is no " + type.getSimpleName() + " '" + className + "' on the class path.", e);
        }
    }
}
