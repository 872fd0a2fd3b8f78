package dev.sololog.system.launcher;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A private copy of the scripts, under an awkward path, run from another folder and in an ASCII locale. */
final class Sandbox {
    static final Path JARS = Path.of("../console-tools/target/lib").toAbsolutePath();

    record Result(int status, String out, String err) {}

    record Running(Process process, Path out, Path err) {
        Result await() throws Exception {
            assertThat(process.waitFor(60, SECONDS)).as("the command ends").isTrue();
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        }
    }

    final Path home;
    final Map<String, String> environment = new HashMap<>();
    private final Path scratch;
    private final List<ProcessHandle> started = new ArrayList<>();

    Sandbox(Path scratch) throws IOException {
        this(scratch, "my sololog (1)");
    }

    Sandbox(Path scratch, String folderName) throws IOException {
        this.scratch = scratch.toRealPath();
        home = this.scratch.resolve(folderName);
        copy(Path.of("../bin"), "bin");
        copy(Path.of("../config"), "config");
        Files.writeString(home.resolve("config/server.properties"), "http.listener=\n", StandardOpenOption.APPEND);
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("KAFKA_OPTS", "-Xshare:auto"); // Makes no archive.
        environment.put("LC_ALL", "C");
    }

    void copy(Path folder, String target) throws IOException {
        Path copy = Files.createDirectories(home.resolve(target));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()), COPY_ATTRIBUTES);
            }
        }
    }

    Result run(String script, String... arguments) throws Exception {
        return start(script, arguments).await();
    }

    Running start(String script, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, home.resolve("bin").resolve(script).toString());
        Path out = Files.createTempFile(scratch, "out", null);
        Path err = Files.createTempFile(scratch, "err", null);
        ProcessBuilder builder = new ProcessBuilder(command).directory(scratch.toFile());
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().putAll(environment);
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        started.add(process.toHandle());
        return new Running(process, out, err);
    }

    /** The process that a pid file names. It is killed with the others. */
    ProcessHandle adopt(Path pidFile) throws IOException {
        ProcessHandle process = ProcessHandle.of(
                        Long.parseLong(Files.readString(pidFile).strip()))
                .orElseThrow();
        started.add(process);
        return process;
    }

    void killAll() {
        started.forEach(ProcessHandle::destroyForcibly);
    }
}
