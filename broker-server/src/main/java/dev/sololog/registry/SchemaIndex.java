package dev.sololog.registry;

import dev.sololog.protocol.state.RecordTypes;
import dev.sololog.protocol.state.SchemaValue;
import dev.sololog.protocol.state.SubjectConfigValue;
import dev.sololog.protocol.state.SubjectVersionKey;
import dev.sololog.protocol.state.SubjectVersionValue;
import dev.sololog.schema.Framed;
import dev.sololog.state.StateMachine;
import dev.sololog.state.StateRecord;
import dev.sololog.storage.memory.Account;
import dev.sololog.storage.memory.HeapSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the heap holds of the registry: all but the schemas' texts, which are read from the log by their offset. Guarded by its monitor,
 * which event loops take too.
 */
final class SchemaIndex implements StateMachine {
    private static final int SCHEMA_BYTES = 60;
    private static final int VERSION_BYTES = 44;
    private static final int REFERENCE_BYTES = 48;
    private static final int SETTING_BYTES = 64;

    /** Where a schema is stored, and what is needed of it without reading that. */
    record Entry(int id, long offset, long guidHigh, long guidLow, int fingerprint, List<Reference> references) {
        static Entry like(int id, UUID guid) {
            return new Entry(id, 0, guid.getMostSignificantBits(), guid.getLeastSignificantBits(), 0, List.of());
        }

        boolean has(UUID guid) {
            return guid.equals(new UUID(guidHigh, guidLow));
        }
    }

    private static final UUID NO_GUID = new UUID(0, 0);

    private final SortedList<Entry> byId = new SortedList<>(Comparator.comparingInt(Entry::id));
    private final SortedList<Entry> byGuid = new SortedList<>(Comparator.comparingLong(Entry::guidHigh)
            .thenComparingLong(Entry::guidLow)
            .thenComparingInt(Entry::id));
    private final SortedList<Version> versions = new SortedList<>(Version.BY_SUBJECT);
    private final SortedList<Version> versionsById = new SortedList<>(Version.BY_ID);
    private final Map<String, Map<String, String>> settings = new TreeMap<>();
    private final Account memory;
    private int highestId;

    SchemaIndex(Account memory) {
        this.memory = memory;
    }

    synchronized boolean isEmpty() {
        return byId.isEmpty();
    }

    synchronized int highestId() {
        return highestId;
    }

    synchronized @Nullable Entry find(int id) {
        return byId.find(Entry.like(id, NO_GUID));
    }

    /** Lowest id first. An import can give one schema several ids. */
    synchronized List<Entry> find(UUID guid) {
        return byGuid.from(Entry.like(0, guid), entry -> entry.has(guid));
    }

    synchronized @Nullable Version find(String subject, int number) {
        return versions.find(new Version(subject, number, 0, false));
    }

    /** Oldest first. */
    synchronized List<Version> versionsOf(String subject, boolean withDeleted) {
        return live(
                versions.from(
                        new Version(subject, 0, 0, false),
                        each -> each.subject().equals(subject)),
                withDeleted);
    }

    synchronized List<Version> versionsWith(int id, boolean withDeleted) {
        return live(versionsById.from(new Version("", 0, id, false), each -> each.id() == id), withDeleted);
    }

    /** By subject, and then by number. */
    synchronized List<Version> versionsUnder(String prefix, boolean withDeleted) {
        return live(
                versions.from(
                        new Version(prefix, 0, 0, false), each -> each.subject().startsWith(prefix)),
                withDeleted);
    }

    private static List<Version> live(List<Version> all, boolean withDeleted) {
        return withDeleted
                ? all
                : all.stream().filter(each -> !each.isDeleted()).toList();
    }

    synchronized boolean isLiveIn(String name, Framed framed) {
        UUID guid = framed.guid();
        String subject = settingsOf(name).getOrDefault(SubjectConfig.ALIAS, name);
        return guid == null
                ? isLiveIn(subject, framed.id())
                : find(guid).stream().anyMatch(entry -> isLiveIn(subject, entry.id()));
    }

    private boolean isLiveIn(String subject, int id) {
        return versionsById
                .from(
                        new Version(subject, 0, id, false),
                        each -> each.id() == id && each.subject().equals(subject))
                .stream()
                .anyMatch(each -> !each.isDeleted());
    }

    /** For each version that is referred to, the versions whose schemas refer to it. */
    synchronized Map<Version, List<Version>> referrers(boolean withDeleted) {
        Map<Version, List<Version>> referrers = new HashMap<>();
        for (Entry entry :
                byId.stream().filter(each -> !each.references().isEmpty()).toList()) {
            entry.references().stream()
                    .map(to -> find(to.subject(), to.version()))
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(target -> referrers
                            .computeIfAbsent(target, any -> new ArrayList<>())
                            .addAll(versionsWith(entry.id(), withDeleted)));
        }
        return referrers;
    }

    synchronized Map<String, String> settingsOf(String subject) {
        return settings.getOrDefault(subject, Map.of());
    }

    static long heapBytes(List<Reference> references) {
        return SCHEMA_BYTES
                + references.stream()
                        .mapToLong(each -> REFERENCE_BYTES + HeapSize.of(each.name()) + HeapSize.of(each.subject()))
                        .sum();
    }

    static long heapBytes(Version version) {
        return VERSION_BYTES + HeapSize.of(version.subject());
    }

    static long heapBytes(String subject, Map<String, String> values) {
        return values.entrySet().stream()
                .mapToLong(each -> SETTING_BYTES
                        + HeapSize.of(subject)
                        + HeapSize.of(each.getKey())
                        + HeapSize.of(each.getValue()))
                .sum();
    }

    @Override
    public synchronized void apply(StateRecord record, long offset) {
        if (record.is(RecordTypes.SCHEMA)) {
            applySchema(record.key(RecordTypes.SCHEMA).id(), record.value(RecordTypes.SCHEMA), offset);
        } else if (record.is(RecordTypes.SUBJECT_VERSION)) {
            applyVersion(record.key(RecordTypes.SUBJECT_VERSION), record.value(RecordTypes.SUBJECT_VERSION));
        } else if (record.is(RecordTypes.SUBJECT_CONFIG)) {
            applySettings(record.key(RecordTypes.SUBJECT_CONFIG).subject(), record.value(RecordTypes.SUBJECT_CONFIG));
        } else if (record.is(RecordTypes.HIGHEST_SCHEMA_ID)) {
            highestId = Math.max(
                    highestId,
                    record.requireValue(RecordTypes.HIGHEST_SCHEMA_ID).id());
        } else {
            throw record.unknownType();
        }
    }

    private void applySchema(int id, @Nullable SchemaValue value, long offset) {
        Entry old = byId.remove(Entry.like(id, NO_GUID));
        if (old != null) {
            byGuid.remove(old);
            memory.add(-heapBytes(old.references()));
        }
        if (value != null) {
            Entry entry = new Entry(
                    id,
                    offset,
                    value.guid().getMostSignificantBits(),
                    value.guid().getLeastSignificantBits(),
                    value.fingerprint(),
                    Definition.referencesOf(value));
            byId.add(entry);
            byGuid.add(entry);
            memory.add(heapBytes(entry.references()));
            highestId = Math.max(highestId, id);
        }
    }

    private void applyVersion(SubjectVersionKey key, @Nullable SubjectVersionValue value) {
        Version old = versions.remove(new Version(key.subject(), key.number(), 0, false));
        if (old != null) {
            versionsById.remove(old);
            memory.add(-heapBytes(old));
        }
        if (value != null) {
            Version version = new Version(key.subject(), key.number(), value.id(), value.deleted());
            versions.add(version);
            versionsById.add(version);
            memory.add(heapBytes(version));
        }
    }

    private void applySettings(String subject, @Nullable SubjectConfigValue value) {
        memory.add(-heapBytes(subject, settingsOf(subject)));
        settings.compute(
                subject,
                (name, old) -> value == null
                        ? null
                        : value.settings().stream()
                                .collect(Collectors.toUnmodifiableMap(
                                        SubjectConfigValue.Setting::name, SubjectConfigValue.Setting::value)));
        memory.add(heapBytes(subject, settingsOf(subject)));
    }
}
