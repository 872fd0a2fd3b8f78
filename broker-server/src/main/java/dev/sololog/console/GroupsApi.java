package dev.sololog.console;

import dev.sololog.group.Commit;
import dev.sololog.group.MemberRef;
import dev.sololog.group.TopicRef;
import dev.sololog.http.Fields;
import dev.sololog.http.HttpError;
import dev.sololog.inspect.GroupInspector;
import dev.sololog.inspect.TopicInspector;
import dev.sololog.partition.PartitionRef;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.security.Caller;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Resets and deletes groups. */
final class GroupsApi {
    private final Backend backend;
    private final GroupInspector inspector;
    private final TopicInspector topics;

    GroupsApi(Backend backend, GroupInspector inspector, TopicInspector topics) {
        this.backend = backend;
        this.inspector = inspector;
        this.topics = topics;
    }

    Object delete(Caller caller, String id) {
        backend.broker().groups().deleteGroup(caller, id).join();
        return Map.of("id", id);
    }

    /** Moves the group in every partition of a topic, or of all that it has read. It is a preview unless executed. */
    Object reset(Caller caller, String id, Fields body) {
        body.allow("to", "topic", "execute");
        GroupInspector.Summary group = inspector.summary(caller, id);
        if (group.memberCount() > 0) {
            throw new HttpError(409, "The group has members. Stop its consumers first.");
        }
        Place place = Place.parse("to", body.text("to"), backend.partitions());
        String only = body.find("topic");
        List<Commit> commits = new ArrayList<>();
        for (String topic : only == null ? group.topics() : List.of(only)) {
            int count = topics.require(caller, topic).logs().size();
            for (int partition = 0; partition < count; partition++) {
                commits.add(
                        new Commit(TopicRef.named(topic), partition, place.offsetIn(caller, topic, partition), -1, ""));
            }
        }
        List<Map<String, @Nullable Object>> moves = describe(caller, id, commits);
        if (body.flag("execute")) {
            commit(caller, id, commits);
        }
        return Map.of("executed", body.flag("execute"), "partitions", moves);
    }

    private List<Map<String, @Nullable Object>> describe(Caller caller, String id, List<Commit> commits) {
        Map<PartitionRef, Long> current = new HashMap<>();
        backend.broker()
                .groups()
                .fetchOffsets(caller, MemberRef.outsider(id), null, false)
                .join()
                .forEach((topic, offsets) -> offsets.forEach(
                        at -> current.put(PartitionRef.named(topic.name(), at.partition()), at.offset())));
        List<Map<String, @Nullable Object>> moves = new ArrayList<>();
        for (Commit commit : commits) {
            Map<String, @Nullable Object> move = new LinkedHashMap<>();
            move.put("topic", commit.topic().name());
            move.put("partition", commit.partition());
            move.put("from", current.get(PartitionRef.named(commit.topic().name(), commit.partition())));
            move.put("to", commit.offset());
            moves.add(move);
        }
        return moves;
    }

    private void commit(Caller caller, String id, List<Commit> commits) {
        List<ErrorCode> errors = backend.broker()
                .groups()
                .commitOffsets(caller, MemberRef.outsider(id), commits, -1)
                .join();
        for (int i = 0; i < errors.size(); i++) {
            if (errors.get(i) != ErrorCode.NONE) {
                throw new ApiException(
                        errors.get(i),
                        "Moved " + Collections.frequency(errors, ErrorCode.NONE) + " of " + errors.size()
                                + " offsets. Those of topic "
                                + commits.get(i).topic().name() + " were refused with " + errors.get(i) + ".");
            }
        }
    }
}
