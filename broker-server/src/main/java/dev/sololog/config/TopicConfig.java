package dev.sololog.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** One topic's settings: its overrides, on top of the defaults of one {@link BrokerConfig}. Immutable. */
public final class TopicConfig {
    private final BrokerConfig broker;
    private final Layer overrides = new Layer(ConfigSource.DYNAMIC_TOPIC_CONFIG);

    TopicConfig(BrokerConfig broker, Map<String, String> values) {
        this.broker = broker;
        List<String> errors = new ArrayList<>();
        for (Assignment assignment : Assignment.allOf(values, "", errors)) {
            Setting<?> setting = TopicSettings.all().get(assignment.key());
            if (setting != null) {
                overrides.parse(setting, assignment, errors);
            } else if (errors.size() < ConfigException.MAX_ERRORS_FOR_A_CLIENT) {
                String key = Assignment.shorten(assignment.key());
                errors.add("Unknown topic config name: " + key + hint(key));
            }
        }
        // Broker defaults play no part, so that overrides accepted once stay valid whatever the defaults become.
        overrides.requireOrdered(TopicSettings.MIN_COMPACTION_LAG_MS, TopicSettings.MAX_COMPACTION_LAG_MS, errors);
        if (!errors.isEmpty()) {
            throw new ConfigException(errors);
        }
    }

    public <T> T get(Setting<T> setting) {
        Object value = overrides.find(setting);
        return value == null ? broker.get(setting) : setting.orDefault(value);
    }

    /** The keys that a user set, sorted, with each value in its plain spelling. This is what to store. */
    public Map<String, String> overrides() {
        return Collections.unmodifiableMap(overrides.toText());
    }

    /** Every topic setting, sorted by name. */
    public List<ConfigEntry> describe() {
        List<ConfigEntry> entries = new ArrayList<>();
        for (Setting<?> setting : TopicSettings.all().values()) {
            List<ConfigEntry.Synonym> synonyms = new ArrayList<>();
            overrides.addSynonym(setting, synonyms);
            for (TopicSettings.BrokerKey key : TopicSettings.brokerKeys(setting)) {
                broker.addSynonyms(key.setting(), synonyms);
            }
            entries.add(ConfigEntry.of(setting, get(setting), synonyms));
        }
        return entries;
    }

    private static String hint(String key) {
        for (Setting<?> setting : TopicSettings.all().values()) {
            for (TopicSettings.BrokerKey brokerKey : TopicSettings.brokerKeys(setting)) {
                if (brokerKey.setting().name().equals(key)) {
                    return Spelling.suggest(setting.name());
                }
            }
        }
        return Spelling.hint(key, TopicSettings.all().keySet());
    }
}
