package dev.sololog.registry;

import dev.sololog.protocol.state.HighestSchemaIdKey;
import dev.sololog.protocol.state.HighestSchemaIdValue;
import dev.sololog.protocol.state.RecordTypes;
import dev.sololog.protocol.state.SchemaKey;
import dev.sololog.registry.RegistryException.Code;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.state.StateRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Deletes versions: first softly, which keeps their records readable, and then for good. Any thread may use it, and it blocks. */
public final class Deletions {
    private final RegistryContext context;
    private final SchemaIndex index;

    Deletions(RegistryContext context) {
        this.context = context;
        this.index = context.index();
    }

    /** Gives the numbers of its versions. */
    public List<Integer> deleteSubject(Caller caller, String name, boolean isPermanent) {
        String subject = context.subjects().require(caller, Operation.DELETE, name);
        synchronized (context.store()) {
            context.settings().requireWritable(subject);
            List<Version> all = context.subjects().requireVersions(subject, true);
            List<Version> live = index.versionsOf(subject, false);
            if (isPermanent && !live.isEmpty()) {
                throw Code.SUBJECT_NOT_DELETED.because("Subject '" + subject
                        + "' was not deleted first. Delete it without permanent=true, and then with it.");
            }
            if (!isPermanent && live.isEmpty()) {
                throw Code.SUBJECT_DELETED.because(
                        "Subject '" + subject + "' was soft deleted. Set permanent=true to delete it for good.");
            }
            delete(subject, isPermanent ? all : live, isPermanent);
            return (isPermanent ? all : live).stream().map(Version::number).toList();
        }
    }

    /** Gives its number. */
    public int deleteVersion(Caller caller, String name, int number, boolean isPermanent) {
        String subject = context.subjects().require(caller, Operation.DELETE, name);
        synchronized (context.store()) {
            context.settings().requireWritable(subject);
            Version version =
                    context.subjects().requireVersion(subject, number, isPermanent || number != Version.LATEST);
            if (isPermanent && !version.isDeleted()) {
                throw Code.VERSION_NOT_DELETED.because("The " + version
                        + " was not deleted first. Delete it without permanent=true, and then with it.");
            }
            if (!isPermanent && version.isDeleted()) {
                throw Code.VERSION_DELETED.because(
                        "The " + version + " was soft deleted. Set permanent=true to delete it for good.");
            }
            delete(subject, List.of(version), isPermanent);
            return version.number();
        }
    }

    private void delete(String subject, List<Version> versions, boolean isPermanent) {
        Set<Version> doomed = Set.copyOf(versions);
        // A soft-deleted schema can still be read by id, so it needs its references until it has gone for good.
        Map<Version, List<Version>> referrers = index.referrers(isPermanent);
        for (Version version : versions) {
            referrers.getOrDefault(version, List.of()).stream()
                    .filter(each -> !doomed.contains(each))
                    .findAny()
                    .ifPresent(referrer -> {
                        throw Code.STILL_REFERENCED.because(
                                "The " + version + " is referenced by the schema with id " + referrer.id()
                                        + ". Delete that first" + (isPermanent ? ", with permanent=true." : "."));
                    });
        }
        List<StateRecord> records = new ArrayList<>(versions.stream()
                .map(each -> isPermanent ? each.tombstone() : each.deleted().toRecord())
                .toList());
        if (isPermanent) {
            records.add(StateRecord.of(
                    RecordTypes.HIGHEST_SCHEMA_ID,
                    new HighestSchemaIdKey(),
                    new HighestSchemaIdValue().id(index.highestId())));
            versions.stream()
                    .map(Version::id)
                    .distinct()
                    .filter(id -> doomed.containsAll(index.versionsWith(id, true)))
                    .forEach(id -> records.add(StateRecord.tombstone(RecordTypes.SCHEMA, new SchemaKey().id(id))));
        }
        if (isPermanent
                && doomed.containsAll(index.versionsOf(subject, true))
                && !index.settingsOf(subject).isEmpty()) {
            records.add(SubjectSettings.recordOf(subject, Map.of()));
        }
        context.store().write(records, 0);
    }
}
