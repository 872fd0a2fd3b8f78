package dev.sololog.metadata;

import static dev.sololog.config.TopicSettings.CLEANUP_POLICY;
import static dev.sololog.config.TopicSettings.MESSAGE_TIMESTAMP_TYPE;
import static dev.sololog.config.TopicSettings.SCHEDULE_DELAY_MS;
import static dev.sololog.config.TopicSettings.SCHEDULE_TARGET_TOPIC;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.security.Caller;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.HashMap;
import java.util.Map;

/** What it means for a topic's settings to name a {@code schedule.target.topic}. */
final class WaitingRooms {
    /** Delays count from a record's arrival, and compaction would drop records that still wait. */
    private static final Map<String, String> IMPLIED =
            Map.of(MESSAGE_TIMESTAMP_TYPE.name(), "LogAppendTime", CLEANUP_POLICY.name(), "delete");

    private WaitingRooms() {}

    static String targetIn(Map<String, String> overrides) {
        return overrides.getOrDefault(SCHEDULE_TARGET_TOPIC.name(), "");
    }

    static Map<String, String> withImplied(Map<String, String> overrides) {
        if (targetIn(overrides).isEmpty()) {
            return overrides;
        }
        Map<String, String> all = new HashMap<>(overrides);
        all.putAll(IMPLIED);
        return all;
    }

    /** Delivery is done with the broker's own rights, so whoever sets it up must be able to do it by hand. */
    static void requireRights(
            Caller caller, String name, String oldTarget, Map<String, String> overrides, Topics topics) {
        String target = targetIn(overrides);
        if (!target.isEmpty() && !target.equals(oldTarget)) {
            topics.authorizer().require(caller, Operation.READ, ResourceType.TOPIC, name);
            topics.requireDelivery(caller, target);
        }
    }

    /** Refuses overrides that contradict a waiting room, or that would send records round in a circle. */
    static void check(String name, Map<String, String> overrides, Topics topics) {
        String target = targetIn(overrides);
        if (target.isEmpty()) {
            if (!overrides.getOrDefault(SCHEDULE_DELAY_MS.name(), "0").equals("0")) {
                throw refusal(SCHEDULE_DELAY_MS + " needs a " + SCHEDULE_TARGET_TOPIC + " to deliver to.");
            }
            return;
        }
        try {
            TopicNames.requireLegal(target);
        } catch (ApiException e) {
            throw refusal(SCHEDULE_TARGET_TOPIC + ": " + e.getMessage());
        }
        if (TopicNames.isInternal(name) || TopicNames.isInternal(target)) {
            throw refusal("An internal topic can be neither a waiting room nor the target of one.");
        }
        IMPLIED.forEach((key, value) -> {
            if (!overrides.getOrDefault(key, value).equals(value)) {
                throw refusal("A waiting room has " + key + "=" + value + ", not " + overrides.get(key) + ".");
            }
        });
        for (String next = target; !next.isEmpty(); next = targetOf(next, topics)) {
            if (next.equals(name)) {
                throw refusal(SCHEDULE_TARGET_TOPIC + "=" + target + " would bring records back to " + name + ".");
            }
        }
    }

    private static String targetOf(String name, Topics topics) {
        Topic topic = topics.find(name);
        return topic == null ? "" : topic.scheduleTarget();
    }

    private static ApiException refusal(String message) {
        return new ApiException(ErrorCode.INVALID_CONFIG, message);
    }
}
