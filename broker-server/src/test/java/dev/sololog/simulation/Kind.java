package dev.sololog.simulation;

import java.util.Map;

/** The topics of a simulation, one of each. */
enum Kind {
    KEPT(Map.of("retention.ms", "-1")),
    RETAINED(Map.of("retention.ms", "" + Kind.RETENTION_MS)),
    COMPACTED(Map.of("cleanup.policy", "compact")),
    EXACT(Map.of("retention.ms", "" + Kind.RETENTION_MS, "retention.exact", "true", "retention.erase.ms", "30000")),
    ROOM(Map.of("retention.ms", "" + Kind.RETENTION_MS, "schedule.target.topic", "TARGET")),
    /** Only the room writes here, each key once, so that nothing may ever go. */
    TARGET(Map.of("cleanup.policy", "compact"));

    static final long RETENTION_MS = 10_000;

    final Map<String, String> settings;

    Kind(Map<String, String> settings) {
        this.settings = settings;
    }

    boolean expires() {
        return this == RETAINED || this == EXACT || this == ROOM;
    }
}
