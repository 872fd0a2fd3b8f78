package dev.sololog.storage.log;

import dev.sololog.storage.disk.Checksummed;
import dev.sololog.storage.disk.Folder;
import dev.sololog.storage.folder.DataFolderException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state of all logs at one moment. Nothing else tells what is durable, so it is stored twice.
 *
 * @param generation the first journal generation that recovery must replay
 * @param clean whether the broker stopped here
 */
record Checkpoint(long generation, boolean clean, Map<LogId, LogState> logs) {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoint.class);
    private static final List<String> FILES = List.of("checkpoint", "checkpoint.copy");
    private static final int MAX_BYTES = 1 << 30;

    /** Returns null if none was ever written. */
    static @Nullable Checkpoint load(Folder root) throws IOException {
        for (String name : FILES) {
            Checkpoint checkpoint = Checksummed.decode(root.read(name, MAX_BYTES), Checkpoint::read);
            if (checkpoint != null) {
                return checkpoint;
            }
            if (root.has(name)) {
                LOG.warn("{} is damaged", root.path().resolve(name));
            }
        }
        if (FILES.stream().anyMatch(root::has)) {
            throw lost(root);
        }
        return null;
    }

    static DataFolderException lost(Folder root) {
        return new DataFolderException("Both " + FILES.get(0) + " and " + FILES.get(1) + " in " + root.path()
                + " are missing or damaged, so it is unknown which records were acknowledged. Nothing was changed."
                + " Restore the whole folder from a backup.");
    }

    void store(Folder root) throws IOException {
        byte[] content = Checksummed.encode(this::write);
        for (String name : FILES) {
            root.replace(name, content);
        }
        root.sync();
    }

    private void write(DataOutput out) throws IOException {
        out.writeLong(generation);
        out.writeBoolean(clean);
        out.writeInt(logs.size());
        for (Map.Entry<LogId, LogState> log : logs.entrySet()) {
            out.writeLong(log.getKey().topicId().getMostSignificantBits());
            out.writeLong(log.getKey().topicId().getLeastSignificantBits());
            out.writeInt(log.getKey().partition());
            log.getValue().write(out);
        }
    }

    private static Checkpoint read(DataInput in) throws IOException {
        Checkpoint checkpoint = new Checkpoint(in.readLong(), in.readBoolean(), new HashMap<>());
        for (int left = in.readInt(); left > 0; left--) {
            checkpoint.logs.put(new LogId(new UUID(in.readLong(), in.readLong()), in.readInt()), LogState.read(in));
        }
        return checkpoint;
    }
}
