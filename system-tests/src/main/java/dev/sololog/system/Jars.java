package dev.sololog.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Another program's jars from Maven Central, in a folder of their own under {@code system-tests/target/jars}. They
 * keep the versions that the program asks for and stay off our class path. Maven fetches them on first use, so only a
 * test that needs them pays for them.
 */
public final class Jars {
    private static final Duration DOWNLOAD_TIME = Duration.ofMinutes(15);
    private static final String COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies";

    private Jars() {}

    /** The class path of these {@code group:artifact:version} and all that they need. */
    public static synchronized String classPath(String name, String... artifacts) {
        Path folder = Checkout.home().resolve("system-tests/target/jars").resolve(name);
        Path resolved = folder.resolve("resolved.xml");
        String pom = pom(artifacts);
        try {
            if (Files.notExists(resolved) || !Files.readString(resolved).equals(pom)) {
                Folders.delete(folder);
                Path pomFile = Files.writeString(Files.createDirectories(folder).resolve("pom.xml"), pom);
                copyJars(folder);
                Files.move(pomFile, resolved);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folder.resolve("lib") + "/*";
    }

    private static void copyJars(Path folder) {
        Command maven = Command.of("mvn", "-B", "-q", COPY, "-DincludeScope=runtime", "-DoutputDirectory=lib");
        String repository = System.getProperty("localRepository"); // Set when Maven runs the tests.
        if (repository != null) {
            maven.with("-Dmaven.repo.local=" + repository);
        }
        maven.in(folder).deadline(DOWNLOAD_TIME).run().succeeded();
    }

    private static String pom(String... artifacts) {
        StringBuilder pom = new StringBuilder("""
                <project><modelVersion>4.0.0</modelVersion>
                <groupId>dev.sololog</groupId><artifactId>jars</artifactId><version>1</version><dependencies>
                """);
        for (String artifact : artifacts) {
            String[] parts = artifact.split(":", -1);
            if (parts.length != 3) {
                throw new IllegalArgumentException("'" + artifact + "' is not group:artifact:version");
            }
            pom.append(
                    "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>\n"
                            .formatted(parts[0], parts[1], parts[2]));
        }
        return pom.append("</dependencies></project>\n").toString();
    }
}
