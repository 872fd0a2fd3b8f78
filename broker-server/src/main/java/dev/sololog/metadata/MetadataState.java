package dev.sololog.metadata;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.state.StateMachine;
import dev.sololog.state.StateRecord;
import dev.sololog.state.UnknownStateException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the metadata log says, and the format of its records: a key begins with its type, and a value with its version.
 * Owned by the admin thread.
 */
final class MetadataState implements StateMachine {
    private static final short TOPIC = 1;
    private static final short DEFAULT_BROKER_SETTINGS = 2;
    private static final short BROKER_SETTINGS = 3;
    private static final short PRODUCER_IDS = 4;
    private static final short VERSION = 0;

    private final Map<UUID, StoredTopic> topics = new LinkedHashMap<>();
    private final Map<String, StoredTopic> byCollisionKey = new HashMap<>();
    private final Set<UUID> changedTopics = new LinkedHashSet<>();
    private Map<String, String> defaultBrokerSettings = Map.of();
    private Map<String, String> brokerSettings = Map.of();
    private boolean settingsChanged;
    private long reservedProducerIds;
    private int partitions;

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
        return new StateRecord(topicKey(topic.id()), value(out -> {
            out.writeString(topic.name(), true);
            out.writeInt(topic.partitions());
            writeSettings(out, topic.overrides());
            out.writeBoolean(topic.deleted());
        }));
    }

    /** Says that a deleted topic's folders are gone. */
    static StateRecord topicTombstone(UUID id) {
        return new StateRecord(topicKey(id), null);
    }

    static StateRecord settingsRecord(boolean clusterDefaults, Map<String, String> settings) {
        return new StateRecord(
                key(clusterDefaults ? DEFAULT_BROKER_SETTINGS : BROKER_SETTINGS),
                value(out -> writeSettings(out, settings)));
    }

    static StateRecord producerIdsRecord(long reservedBelow) {
        return new StateRecord(key(PRODUCER_IDS), value(out -> out.writeLong(reservedBelow)));
    }

    @Override
    public void apply(StateRecord record, long offset) {
        WireReader key = new WireReader(ByteBuffer.wrap(record.key()));
        short type = key.readShort();
        if (type == TOPIC && record.value() == null) {
            setTopic(key.readUuid(), null);
            return;
        }
        WireReader value = new WireReader(ByteBuffer.wrap(Objects.requireNonNullElse(record.value(), new byte[0])));
        short version = value.readShort();
        switch (version == VERSION ? type : -1) {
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
            default ->
                throw new UnknownStateException(
                        "record type " + type + ", version " + version + ", at offset " + offset);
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

    private static byte[] key(short type) {
        return WireWriter.toBytes(out -> out.writeShort(type));
    }

    private static byte[] topicKey(UUID id) {
        return WireWriter.toBytes(out -> {
            out.writeShort(TOPIC);
            out.writeUuid(id);
        });
    }

    private static byte[] value(Consumer<WireWriter> fields) {
        return WireWriter.toBytes(out -> {
            out.writeShort(VERSION);
            fields.accept(out);
        });
    }

    private static void writeSettings(WireWriter out, Map<String, String> settings) {
        out.writeList(settings.entrySet(), true, (writer, setting) -> {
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
