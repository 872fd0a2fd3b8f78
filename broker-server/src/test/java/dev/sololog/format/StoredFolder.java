package dev.sololog.format;

import dev.sololog.broker.Platform;
import dev.sololog.storage.disk.Disk;
import dev.sololog.storage.disk.LocalDisk;
import dev.sololog.storage.log.StorageConfig;
import dev.sololog.storage.time.SystemClock;
import dev.sololog.testkit.DataFiles;
import dev.sololog.testkit.SettingLines;
import dev.sololog.testkit.TestBroker;
import dev.sololog.testkit.WebClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Random;

/** What the maker of a stored data folder and its test share. */
final class StoredFolder {
    /** The brokers' clocks start here, so nothing in the folder ages. */
    static final Instant MADE_AT = Instant.parse("2026-01-01T00:00:00Z");

    private static final String[] SETTINGS = {
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS;User:admin",
        "group.consumer.session.timeout.ms=3600000",
        "log.flush.offset.checkpoint.interval.ms=3600000"
    };

    private StoredFolder() {}

    static SystemClock clockAt(Instant time) {
        SystemClock clock = new SystemClock();
        clock.advanceWall(time.toEpochMilli() - clock.wallMs());
        return clock;
    }

    static TestBroker start(Path folder, SystemClock clock, String... settings) {
        return start(folder, new LocalDisk(), clock, settings);
    }

    static TestBroker start(Path folder, Disk disk, SystemClock clock, String... settings) {
        Platform platform = new Platform(disk, clock, new Random(), StorageConfig.Sizes.DEFAULT);
        return new TestBroker(folder, platform, SettingLines.with(SETTINGS, settings));
    }

    static WebClient asAdmin(TestBroker broker) {
        return new WebClient(broker, "Authorization: " + WebClient.basic("admin", "admin-secret"));
    }

    /** Leaves out the lock and the reserve, which hold nothing. */
    static Path copy(Path from, Path to) throws IOException {
        return DataFiles.copy(from, to, ".lock", "reserve");
    }
}
