package dev.sololog.api.topic;

import dev.sololog.api.Replies;
import dev.sololog.metadata.NewTopic;
import dev.sololog.metadata.TopicAdmin;
import dev.sololog.metadata.TopicNames;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.CreateTopicsRequest;
import dev.sololog.protocol.message.CreateTopicsRequest.CreatableReplicaAssignment;
import dev.sololog.protocol.message.CreateTopicsRequest.CreatableTopic;
import dev.sololog.protocol.message.CreateTopicsRequest.CreatableTopicConfig;
import dev.sololog.protocol.message.CreateTopicsResponse;
import dev.sololog.protocol.message.CreateTopicsResponse.CreatableTopicConfigs;
import dev.sololog.protocol.message.CreateTopicsResponse.CreatableTopicResult;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Creates topics. Each can be used, on any connection, once it is answered. */
public record CreateTopicsHandler(TopicAdmin admin) implements Handler<CreateTopicsRequest, CreateTopicsResponse> {
    /** Bounds the reply, which holds all the settings of each topic. */
    private static final int MAX_TOPICS = 10_000;

    @Override
    public Api<CreateTopicsRequest, CreateTopicsResponse> api() {
        return Apis.CREATE_TOPICS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.CREATE, ResourceType.TOPIC);
    }

    @Override
    public CompletableFuture<CreateTopicsResponse> handle(CreateTopicsRequest request, Call call) {
        return Replies.<CreatableTopic, String, TopicAdmin.Created, Supplier<CreatableTopicResult>>eachUnlessRepeated(
                        request.topics(),
                        CreatableTopic::name,
                        topic -> create(topic, request, call),
                        (topic, created) -> () -> describe(topic.name(), created, call),
                        (topic, failure) -> () -> new CreatableTopicResult()
                                .name(topic.name())
                                .errorCode(failure.error())
                                .errorMessage(failure.getMessage()))
                .thenApply(results -> new CreateTopicsResponse().topics(Replies.lazily(results, Supplier::get)));
    }

    private CompletableFuture<TopicAdmin.Created> create(CreatableTopic topic, CreateTopicsRequest request, Call call) {
        if (request.topics().size() > MAX_TOPICS) {
            throw new ApiException(
                    ErrorCode.POLICY_VIOLATION, "One request may create " + MAX_TOPICS + " topics at most.");
        }
        return admin.create(call.caller(), wanted(topic), request.validateOnly());
    }

    private static NewTopic wanted(CreatableTopic topic) {
        Map<String, String> settings = new HashMap<>();
        for (CreatableTopicConfig setting : topic.configs()) {
            String value = setting.value();
            if (value == null) {
                throw new ApiException(
                        ErrorCode.INVALID_CONFIG, "The setting " + TopicNames.quote(setting.name()) + " has no value.");
            }
            settings.put(setting.name(), value);
        }
        List<List<Integer>> assignment = new ArrayList<>();
        for (CreatableReplicaAssignment partition : topic.assignments().stream()
                .sorted(Comparator.comparingInt(CreatableReplicaAssignment::partitionIndex))
                .toList()) {
            if (partition.partitionIndex() != assignment.size()) {
                throw new ApiException(
                        ErrorCode.INVALID_REPLICA_ASSIGNMENT, "Partitions must be numbered from 0, without a gap.");
            }
            assignment.add(partition.brokerIds());
        }
        return new NewTopic(topic.name(), topic.numPartitions(), topic.replicationFactor(), assignment, settings);
    }

    private CreatableTopicResult describe(String name, TopicAdmin.Created created, Call call) {
        CreatableTopicResult result =
                new CreatableTopicResult().name(name).topicId(created.id()).errorMessage(null);
        if (!admin.showsSettings(call.caller(), name)) {
            return result.topicConfigErrorCode(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
        }
        return result.numPartitions(created.partitions())
                .replicationFactor((short) 1)
                .configs(created.config().describe().stream()
                        .map(entry -> new CreatableTopicConfigs()
                                .name(entry.name())
                                .value(entry.value())
                                .readOnly(entry.readOnly())
                                .configSource(entry.source().id())
                                .isSensitive(entry.sensitive()))
                        .toList());
    }
}
