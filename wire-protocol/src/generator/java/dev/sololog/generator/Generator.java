package dev.sololog.generator;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the list of messages and the source folder to fill. */
public final class Generator {
    static final String PACKAGE = "dev.sololog.protocol.message";

    private Generator() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, String> sources = new HashMap<>();
        List<Spec> requests = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String name = line.strip();
            if (name.isEmpty() || name.startsWith("#")) {
                continue;
            }
            if (Spec.exists(name + "Request")) {
                requests.add(generate(name + "Request", sources));
                generate(name + "Response", sources);
            } else {
                generate(name, sources);
            }
        }
        requests.sort(Comparator.comparingInt(Spec::apiKey));
        sources.put("Apis.java", ApisSource.of(requests));
        sources.put("package-info.java", "@org.jspecify.annotations.NullMarked\npackage " + PACKAGE + ";\n");
        store(sources, Path.of(arguments[1], PACKAGE.split("\\.")));
    }

    private static Spec generate(String name, Map<String, String> sources) throws IOException {
        Spec spec = Spec.load(name);
        sources.put(name + ".java", MessageSource.of(spec));
        return spec;
    }

    /** Leaves unchanged files alone, so that the compiler has nothing to redo. */
    private static void store(Map<String, String> sources, Path folder) throws IOException {
        Files.createDirectories(folder);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (!Files.readString(file)
                        .equals(sources.get(file.getFileName().toString()))) {
                    Files.delete(file);
                }
            }
        }
        for (Map.Entry<String, String> source : sources.entrySet()) {
            Path file = folder.resolve(source.getKey());
            if (Files.notExists(file)) {
                Files.writeString(file, source.getValue());
            }
        }
    }
}
