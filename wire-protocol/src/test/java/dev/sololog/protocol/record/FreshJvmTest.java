package dev.sololog.protocol.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.protocol.message.Apis;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Libraries and classes load once in a JVM, so these tests start their own. */
class FreshJvmTest {
    @TempDir
    Path folder;

    @Test
    void everyCodecWorksWithoutATempFolder() throws Exception {
        Path notAFolder = Files.createFile(folder.resolve("file"));

        String output = run("-Djava.io.tmpdir=" + notAFolder, "NONE,GZIP,SNAPPY,LZ4,ZSTD");

        assertThat(output).contains("NONE stored", "GZIP stored", "SNAPPY stored", "LZ4 stored", "ZSTD stored");
        assertThat(output).contains("unpacked in " + folder);
    }

    @Test
    void aUsableTempFolderIsLeftToTheLibraries() throws Exception {
        assertThat(run("-Djava.io.tmpdir=" + folder, "ZSTD")).contains("ZSTD stored", "unpacked in null");
    }

    @Test
    void aLibraryThatCannotLoadIsExplained() throws Exception {
        assertThat(run("-DZstdTempFolder=" + folder.resolve("missing"), "ZSTD,GZIP"))
                .contains("cannot load its zstd library", "-DZstdTempFolder", "GZIP stored");
    }

    @Test
    void whatIsNotUsedIsNotLoaded() throws Exception {
        assertThat(run("-verbose:class", "NONE"))
                .contains("NONE stored", Apis.class.getName())
                .doesNotContain("message.ProduceRequest", "Apis$$Lambda", "luben", "jpountz", "xerial.snappy.Snappy ");
    }

    private String run(String jvmOption, String codecs) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        jvmOption,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        folder.toString(),
                        codecs)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    static final class Child {
        public static void main(String[] arguments) {
            NativeLibraries.fallBackTo(Path.of(arguments[0]));
            System.out.println(Apis.ALL);
            BatchRules rules = new BatchRules(1000, 1000, false, false, 0, 0, null, 0);
            for (String codec : arguments[1].split(",")) {
                try {
                    BatchBuilder builder = new BatchBuilder().compression(Compression.valueOf(codec));
                    ByteBuffer batch =
                            builder.add(0, null, new byte[100]).build().bytes();
                    System.out.println(BatchValidator.validate(batch, rules, 0).compression() + " stored");
                } catch (InvalidBatchException e) {
                    System.out.println(e.getMessage());
                }
            }
            System.out.println("unpacked in " + System.getProperty("ZstdTempFolder"));
        }
    }
}
