package dev.sololog.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    @TempDir
    Path folder;

    private Run storage(String line) throws IOException {
        Path settings = Files.writeString(
                folder.resolve("server.properties"), "node.id=3\nlog.dirs=" + folder.resolve("my data"));
        return Run.of(Run.words("storage " + line, "-c", settings));
    }

    @Test
    void formatSetsTheIdOfAnUnusedFolderOnly() throws IOException {
        String id = Run.of("storage", "random-uuid").ok().strip();
        assertThat(id).hasSize(22);
        storage("info").fails("is not formatted");
        assertThat(folder.resolve("my data")).doesNotExist();

        storage("format --standalone -t " + id).ok();
        Path records = Files.writeString(folder.resolve("my data/records"), "kept");
        storage("format -t " + id).ok();
        storage("format -t another").fails("already formatted", "--ignore-formatted");
        storage("format -g -t another").ok();

        assertThat(storage("info").ok()).contains("cluster.id=" + id + ", node.id=3");
        assertThat(records).hasContent("kept");
    }

    @Test
    void refusesWhatItCannotHonour() throws IOException {
        storage("format -t a\nnode.id=9").fails("--cluster-id");
        Files.writeString(Files.createDirectory(folder.resolve("my data")).resolve("meta.properties"), "version=1\n");
        storage("format -g -t abc").fails("Kafka");
        Run.of("storage", "info", "-c", folder + "/absent").fails("does not exist");
    }
}
