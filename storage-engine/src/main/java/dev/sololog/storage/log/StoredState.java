package dev.sololog.storage.log;

import dev.sololog.storage.disk.Folder;
import dev.sololog.storage.journal.Journal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;

/** The checkpoint and the journal as start-up finds them. Owned by the thread that recovers. */
final class StoredState {
    private final Checkpoint checkpoint;
    private final boolean firstStart;
    private final Map<LogId, List<Journal.Replayed>> entries = new HashMap<>();

    private StoredState(Checkpoint checkpoint, boolean firstStart) {
        this.checkpoint = checkpoint;
        this.firstStart = firstStart;
    }

    static StoredState load(Folder root, RandomGenerator random) throws IOException {
        Checkpoint checkpoint = Checkpoint.load(root);
        if (checkpoint == null) {
            return new StoredState(new Checkpoint(random.nextLong(1, 1L << 62), true, Map.of()), true);
        }
        root.sync(); // A killed broker may have left the checkpoint's name unsynced, and recovery acts on it.
        StoredState stored = new StoredState(checkpoint, false);
        // The second generation exists if the crash came during a checkpoint.
        Journal.replay(root, checkpoint.generation(), stored::add);
        Journal.replay(root, checkpoint.generation() + 1, stored::add);
        return stored;
    }

    private void add(Journal.Replayed replayed) {
        LogId id = new LogId(replayed.entry().topicId(), replayed.entry().partition());
        entries.computeIfAbsent(id, key -> new ArrayList<>()).add(replayed);
    }

    boolean isFirstStart() {
        return firstStart;
    }

    boolean clean() {
        return checkpoint.clean();
    }

    long generation() {
        return checkpoint.generation();
    }

    long unusedGeneration() {
        return checkpoint.generation() + 2;
    }

    LogState stateOf(LogId id) {
        return checkpoint.logs().getOrDefault(id, LogState.NEW);
    }

    List<Journal.Replayed> takeEntries(LogId id) {
        return Objects.requireNonNullElse(entries.remove(id), List.of());
    }
}
