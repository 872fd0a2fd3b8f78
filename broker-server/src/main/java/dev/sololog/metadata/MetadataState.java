package dev.sololog.metadata;

import static dev.sololog.metadata.RecordFormat.ACL;
import static dev.sololog.metadata.RecordFormat.BROKER_SETTINGS;
import static dev.sololog.metadata.RecordFormat.DEFAULT_BROKER_SETTINGS;
import static dev.sololog.metadata.RecordFormat.PRODUCER_IDS;
import static dev.sololog.metadata.RecordFormat.SCRAM_CREDENTIAL;
import static dev.sololog.metadata.RecordFormat.SCRAM_DECOY_SECRET;
import static dev.sololog.metadata.RecordFormat.TOPIC;
import static dev.sololog.metadata.RecordFormat.VERSION;
import static dev.sololog.metadata.RecordFormat.record;
import static dev.sololog.metadata.RecordFormat.singleton;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.state.StateMachine;
import dev.sololog.state.StateRecord;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the metadata log says, and the format of its records on topics, settings and producer ids.
 * Owned by the admin thread.
 */
final class MetadataState implements StateMachine {

    private final Map<UUID, StoredTopic> topics = new LinkedHashMap<>();
    private final Map<String, StoredTopic> byCollisionKey = new HashMap<>();
    private final Set<UUID> changedTopics = new LinkedHashSet<>();
    private final UserState users = new UserState();
    private final AclState acls = new AclState();
    private Map<String, String> defaultBrokerSettings = Map.of();
    private Map<String, String> brokerSettings = Map.of();
    private boolean settingsChanged;
    private long reservedProducerIds;
    private int partitions;

    AclState acls() {
        return acls;
    }

    UserState users() {
        return users;
    }

    Collection<StoredTopic> topics() {
        return topics.values();
    }

    @Nullable
    StoredTopic topic(UUID id) {
        return topics.get(id);
    }

    /** The topic, perhaps one being deleted, that stands in the way of a new one of this name. */
    @Nullable
    StoredTopic rivalOf(String name) {
        return byCollisionKey.get(TopicNames.collisionKey(name));
    }

    int partitions() {
        return partitions;
    }

    Map<String, String> settings(boolean clusterDefaults) {
        return clusterDefaults ? defaultBrokerSettings : brokerSettings;
    }

    long reservedProducerIds() {
        return reservedProducerIds;
    }

    /** The topics changed since the last call. */
    List<UUID> takeChangedTopics() {
        List<UUID> changed = List.copyOf(changedTopics);
        changedTopics.clear();
        return changed;
    }

    boolean takeSettingsChanged() {
        boolean changed = settingsChanged;
        settingsChanged = false;
        return changed;
    }

    static StateRecord topicRecord(StoredTopic topic) {
        return record(TOPIC, key -> key.writeUuid(topic.id()), out -> {
            out.writeString(topic.name(), true);
            out.writeInt(topic.partitions());
            writeSettings(out, topic.overrides());
            out.writeBoolean(topic.deleted());
        });
    }

    /** Says that a deleted topic's folders are gone. */
    static StateRecord topicTombstone(UUID id) {
        return record(TOPIC, key -> key.writeUuid(id), null);
    }

    static StateRecord settingsRecord(boolean clusterDefaults, Map<String, String> settings) {
        return singleton(
                clusterDefaults ? DEFAULT_BROKER_SETTINGS : BROKER_SETTINGS, out -> writeSettings(out, settings));
    }

    static StateRecord producerIdsRecord(long reservedBelow) {
        return singleton(PRODUCER_IDS, out -> out.writeLong(reservedBelow));
    }

    @Override
    public void apply(StateRecord record, long offset) {
        short type = record.type();
        WireReader key = record.keyFields();
        WireReader value = record.valueFields(VERSION, offset);
        if (value == null) {
            switch (type) {
                case TOPIC -> setTopic(key.readUuid(), null);
                case SCRAM_CREDENTIAL -> users.applyCredential(key, null);
                case ACL -> acls.apply(key, false);
                default -> throw record.unknownType(offset);
            }
            return;
        }
        switch (type) {
            case TOPIC -> {
                UUID id = key.readUuid();
                setTopic(
                        id,
                        new StoredTopic(
                                id, value.readString(true), value.readInt(), readSettings(value), value.readBoolean()));
            }
            case DEFAULT_BROKER_SETTINGS -> defaultBrokerSettings = readSettings(value);
            case BROKER_SETTINGS -> brokerSettings = readSettings(value);
            case PRODUCER_IDS -> reservedProducerIds = value.readLong();
            case SCRAM_CREDENTIAL -> users.applyCredential(key, value);
            case SCRAM_DECOY_SECRET -> users.applyDecoySecret(value);
            case ACL -> acls.apply(key, true);
            default -> throw record.unknownType(offset);
        }
        settingsChanged |= type == DEFAULT_BROKER_SETTINGS || type == BROKER_SETTINGS;
    }

    private void setTopic(UUID id, @Nullable StoredTopic topic) {
        StoredTopic before = topic == null ? topics.remove(id) : topics.put(id, topic);
        if (before != null) {
            byCollisionKey.remove(TopicNames.collisionKey(before.name()), before);
            partitions -= before.partitions();
        }
        if (topic != null) {
            byCollisionKey.put(TopicNames.collisionKey(topic.name()), topic);
            partitions += topic.partitions();
        }
        changedTopics.add(id);
    }

    private static void writeSettings(WireWriter out, Map<String, String> settings) {
        out.writeList(settings.entrySet(), true, (writer, setting) -> {
            if (setting.getValue().getBytes(UTF_8).length > Short.MAX_VALUE) {
                throw BadSettings.refusal(setting.getKey() + " is too long: a value may have 32767 bytes of UTF-8.");
            }
            writer.writeString(setting.getKey(), true);
            writer.writeString(setting.getValue(), true);
        });
    }

    private static Map<String, String> readSettings(WireReader in) {
        Map<String, String> settings = new TreeMap<>();
        for (int left = in.readListSize(true, false); left > 0; left--) {
            settings.put(in.readString(true), in.readString(true));
        }
        return settings;
    }
}
