package dev.sololog.generator;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One message's spec. {@code structs} holds the fields of the message and of every struct that it uses, by name. */
record Spec(
        String name,
        int apiKey,
        Versions versions,
        int highestStableVersion,
        Versions flexible,
        Map<String, List<Field>> structs) {

    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_JAVA_COMMENTS).build();

    static boolean exists(String name) {
        return Spec.class.getResource(resource(name)) != null;
    }

    static Spec load(String name) throws IOException {
        if (!exists(name)) {
            throw new IOException("Kafka's jars have no spec named " + name + ". Check messages.txt.");
        }
        try (InputStream in = Spec.class.getResourceAsStream(resource(name))) {
            JsonNode root = JSON.readTree(in);
            Versions versions = Versions.parse(root.path("validVersions").asText());
            Spec spec = new Spec(
                    name,
                    root.path("apiKey").asInt(),
                    versions,
                    versions.highest() - (root.path("latestVersionUnstable").asBoolean() ? 1 : 0),
                    Versions.parse(root.path("flexibleVersions").asText()),
                    new LinkedHashMap<>());
            spec.addStruct(name, root);
            for (JsonNode common : root.path("commonStructs")) {
                spec.addStruct(common.path("name").asText(), common);
            }
            return spec;
        }
    }

    private static String resource(String name) {
        return "/common/message/" + name + ".json";
    }

    private void addStruct(String structName, JsonNode struct) {
        List<Field> fields = new ArrayList<>();
        structs.put(structName, fields);
        for (JsonNode node : struct.path("fields")) {
            Field field = Field.parse(node, versions);
            if (field.versions().isEmpty()) {
                continue;
            }
            fields.add(field);
            if (node.has("fields")) {
                addStruct(field.type().java(), node);
            }
        }
    }
}
