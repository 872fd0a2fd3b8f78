package dev.sololog.system.bench.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Command;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/** Gives a broker the syncs of a cloud disk, through a library that the C compiler makes. */
public final class SlowSyncs {
    /** The least that a sync takes. */
    public static final Duration TIME = Duration.ofMillis(2);

    private SlowSyncs() {}

    static void impose(BrokerProcess broker, Path folder) {
        Path library = folder.resolve("slow-syncs.so");
        try (InputStream source = requireNonNull(SlowSyncs.class.getResourceAsStream("slow-syncs.c"))) {
            Command.of(
                            "cc",
                            "-shared",
                            "-fPIC",
                            "-DSYNC_NANOS=" + TIME.toNanos(),
                            "-o",
                            library.toString(),
                            "-x",
                            "c",
                            "-")
                    .stdin(new String(source.readAllBytes(), UTF_8))
                    .run()
                    .succeeded();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        broker.setVariable("LD_PRELOAD", library.toString());
    }
}
