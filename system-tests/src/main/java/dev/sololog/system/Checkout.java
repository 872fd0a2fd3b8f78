package dev.sololog.system;

import java.nio.file.Files;
import java.nio.file.Path;

/** The source tree under test. */
public final class Checkout {
    private Checkout() {}

    /** The nearest folder with the launcher in it, from {@code -Dsololog.checkout} or the working folder upwards. */
    public static Path home() {
        Path start = Path.of(System.getProperty("sololog.checkout", "")).toAbsolutePath();
        for (Path folder = start; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve("bin/sololog"))) {
                return folder;
            }
        }
        throw new IllegalStateException(start + " is not in a checkout of Sololog. Set -Dsololog.checkout.");
    }

    /** A script in {@code bin/}, to be run by the Java that runs us. */
    public static Command script(String name, String... arguments) {
        return script(home(), name, arguments);
    }

    static Command script(Path home, String name, String... arguments) {
        return Command.of(home.resolve("bin").resolve(name).toString())
                .with(arguments)
                .env("JAVA_HOME", System.getProperty("java.home"));
    }
}
