package dev.sololog.registry;

import dev.sololog.registry.RegistryException.Code;
import dev.sololog.schema.Schema;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongConsumer;

/** Finds subjects, versions and schemas, among those that the caller may see. Any thread may use it, and it blocks on the disk. */
public final class Lookups {
    /** A definition's copies: as stored, as text, and in the reply. */
    private static final int COPIES = 6;

    private static final int LISTED_VERSION_BYTES = 24;

    private final RegistryContext context;
    private final SchemaIndex index;
    private final Subjects subjects;

    Lookups(RegistryContext context) {
        this.context = context;
        this.index = context.index();
        this.subjects = context.subjects();
    }

    /** Those of the subjects that begin with the prefix, by subject and then by number. */
    public List<Version> versionsUnder(RegistryCall call, String prefix, boolean withDeleted) {
        List<Version> all = index.versionsUnder(prefix.replaceFirst("^:[*.]:", ""), withDeleted);
        call.peaks().get().accept((long) LISTED_VERSION_BYTES * all.size());
        return visible(call.caller(), all);
    }

    private List<Version> visible(Caller caller, List<Version> versions) {
        return versions.stream()
                .filter(each -> subjects.maySee(caller, each.subject()))
                .toList();
    }

    public List<Version> versionsOf(Caller caller, String name, boolean withDeleted) {
        return subjects.requireVersions(subjects.require(caller, Operation.DESCRIBE, name), withDeleted);
    }

    public Version version(Caller caller, String name, int number, boolean withDeleted) {
        String subject = subjects.resolve(name);
        Version exact = index.find(subject, number);
        if (exact == null || !subjects.maySeeAny(caller, List.of(exact))) {
            subjects.authorize(caller, Operation.DESCRIBE, subject);
        }
        return subjects.requireVersion(subject, number, withDeleted);
    }

    /** The version that has this schema. */
    public Version find(RegistryCall call, String name, Draft draft, boolean withDeleted) {
        String subject = subjects.resolve(name);
        if (!subjects.maySeeAny(call.caller(), index.versionsOf(subject, true))) {
            subjects.authorize(call.caller(), Operation.DESCRIBE, subject);
        }
        List<Version> versions = subjects.requireVersions(subject, withDeleted);
        return Optional.of(draft)
                .filter(given -> !given.definition().text().isBlank())
                .flatMap(given -> new Candidate(context, call, subject, given, false).findIn(versions, true))
                .orElseThrow(() -> Code.NO_SCHEMA.because("Schema not found under subject '" + subject + "'."));
    }

    /** The newest whose metadata has all these properties. */
    public Version findByMetadata(Caller caller, String name, Map<String, String> properties, boolean withDeleted) {
        List<Version> versions = new ArrayList<>(versionsOf(caller, name, withDeleted));
        Collections.reverse(versions);
        return versions.stream()
                .filter(each -> context.store()
                        .read(each.id())
                        .metadata()
                        .properties()
                        .entrySet()
                        .containsAll(properties.entrySet()))
                .findFirst()
                .orElseThrow(() -> Code.NO_SCHEMA.because("Schema not found: no version has that metadata."));
    }

    /** The ids of the schemas that refer to it. */
    public List<Integer> referrersOf(Caller caller, Version version) {
        return visible(caller, index.referrers(false).getOrDefault(version, List.of())).stream()
                .map(Version::id)
                .distinct()
                .toList();
    }

    /** Throws unless there is such a schema, and the caller may see it. */
    public int requireId(Caller caller, int id) {
        List<Version> users = index.versionsWith(id, true);
        if (users.isEmpty()) {
            throw SchemaStore.noSchema("id " + id);
        }
        if (!subjects.maySeeAny(caller, users)) {
            subjects.authorize(caller, Operation.DESCRIBE, users.get(0).subject());
        }
        return id;
    }

    public int requireGuid(Caller caller, UUID guid) {
        List<SchemaIndex.Entry> entries = index.find(guid);
        if (entries.isEmpty()) {
            throw SchemaStore.noSchema("GUID " + guid);
        }
        return requireId(
                caller,
                entries.stream()
                        .map(SchemaIndex.Entry::id)
                        .filter(id -> subjects.maySeeAny(caller, index.versionsWith(id, true)))
                        .findFirst()
                        .orElse(entries.get(0).id()));
    }

    public List<Version> versionsWith(Caller caller, int id, boolean withDeleted) {
        return visible(caller, index.versionsWith(requireId(caller, id), withDeleted));
    }

    public int highestId() {
        return index.highestId();
    }

    /** The id must come from this class, which has then checked the caller's rights. */
    public Definition read(int id, LongConsumer memory) {
        Definition definition = context.store().read(id);
        memory.accept((long) COPIES * definition.text().length());
        return definition;
    }

    /** Likewise. */
    public Schema parse(RegistryCall call, int id) {
        return context.newParsing(call, context.newEffort())
                .parse(context.store().read(id), false);
    }
}
