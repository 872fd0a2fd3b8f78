package dev.sololog.console;

import static java.util.Objects.requireNonNullElse;

import dev.sololog.config.ConfigEdit;
import dev.sololog.config.ConfigEntry;
import dev.sololog.http.Fields;
import dev.sololog.metadata.ConfigResource;
import dev.sololog.metadata.NewTopic;
import dev.sololog.security.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Creates and deletes topics, and shows and changes their settings. */
final class TopicsApi {
    private final Backend backend;

    TopicsApi(Backend backend) {
        this.backend = backend;
    }

    Object create(Caller caller, Fields body) {
        body.allow("name", "partitionCount", "settings");
        Fields given = body.object("settings");
        Map<String, String> settings = given.names().stream().collect(Collectors.toMap(name -> name, given::text));
        int partitions = (int) body.number("partitionCount", 1, Integer.MAX_VALUE, -1);
        NewTopic topic = new NewTopic(body.text("name"), partitions, 1, List.of(), settings);
        return Map.of(
                "name",
                topic.name(),
                "partitionCount",
                backend.topicAdmin().create(caller, topic, false).join().partitions());
    }

    Object delete(Caller caller, String name) {
        return Map.of("name", backend.topicAdmin().delete(caller, name).join().name());
    }

    Object settings(Caller caller, String name) {
        List<ConfigEntry> entries =
                backend.configAdmin().describe(caller, new ConfigResource(ConfigResource.TOPIC, name));
        return Map.of("settings", entries.stream().map(TopicsApi::describe).toList());
    }

    private static Map<String, String> describe(ConfigEntry entry) {
        String source = switch (entry.source()) {
            case DYNAMIC_TOPIC_CONFIG -> "topic";
            case DYNAMIC_BROKER_CONFIG, DYNAMIC_DEFAULT_BROKER_CONFIG -> "broker";
            case STATIC_BROKER_CONFIG -> "file";
            case DEFAULT_CONFIG -> "default";
        };
        return new TreeMap<>(Map.of(
                "name",
                entry.name(),
                "value",
                requireNonNullElse(entry.value(), ""),
                "source",
                source,
                "help",
                entry.help()));
    }

    /** Null returns a setting to the broker's value. */
    Object changeSettings(Caller caller, String name, Fields body) {
        List<ConfigEdit> edits = new ArrayList<>();
        for (String setting : body.names()) {
            String value = body.find(setting);
            edits.add(new ConfigEdit(
                    setting, value == null ? ConfigEdit.Operation.DELETE : ConfigEdit.Operation.SET, value));
        }
        backend.configAdmin()
                .edit(caller, new ConfigResource(ConfigResource.TOPIC, name), edits, false)
                .join();
        return settings(caller, name);
    }
}
