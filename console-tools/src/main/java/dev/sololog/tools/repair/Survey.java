package dev.sololog.tools.repair;

import dev.sololog.storage.disk.Folder;
import dev.sololog.storage.log.Log;
import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.repair.Inspection;
import dev.sololog.storage.segment.Damage;
import dev.sololog.storage.segment.SegmentFile;
import dev.sololog.tools.cli.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Inspects a store's logs in order of name, prints what it finds and counts it. Owned by the command's thread. */
final class Survey {
    /** What is done about a log with damage. */
    interface Treatment {
        void apply(Inspection damaged) throws IOException;
    }

    private final Terminal terminal;
    private int logs;
    private long bytes;
    private int damagedPlaces;
    private long lostOffsets;

    Survey(Terminal terminal) {
        this.terminal = terminal;
    }

    void run(LogStore store, Treatment treatment) throws IOException {
        List<Log> all =
                store.logs().stream().sorted(Comparator.comparing(Log::name)).toList();
        for (Log log : all) {
            logs++;
            Inspection inspection = new Inspection(log, read -> {
                bytes += read;
                terminal.progress(
                        () -> log.name() + ", log " + logs + " of " + all.size() + "; " + size() + " checked");
            });
            noteTornTails(log);
            inspection.badlyIndexed().forEach(file -> print("The indexes of " + file + " will be rebuilt."));
            inspection.damage().forEach(this::report);
            if (!inspection.damage().isEmpty()) {
                treatment.apply(inspection);
            }
        }
    }

    /** Recovery has saved each one aside, under a name that only the rehearsal knows. */
    private void noteTornTails(Log log) throws IOException {
        Folder folder = log.home().folder();
        for (String name : folder.list()) {
            if (SegmentFile.isSetAside(name) && Files.notExists(folder.path().resolve(name))) {
                print("Bytes that were never synced will be moved to "
                        + folder.path().resolve(name) + ".");
            }
        }
    }

    private void report(Damage damage) {
        damagedPlaces++;
        lostOffsets += Math.max(0, damage.toOffset() - damage.fromOffset());
        print(damage + ".");
    }

    void print(String line) {
        terminal.printlnNow(Terminal.printable(line));
    }

    private String size() {
        return String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
    }

    boolean foundDamage() {
        return damagedPlaces > 0;
    }

    String summary() {
        return "Checked " + size() + " in " + logs + " logs: "
                + (foundDamage()
                        ? damagedPlaces + " damaged place(s), " + lostOffsets + " offset(s) lost."
                        : "no damage.");
    }
}
