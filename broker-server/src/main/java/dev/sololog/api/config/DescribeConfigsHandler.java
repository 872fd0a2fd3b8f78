package dev.sololog.api.config;

import dev.sololog.api.Replies;
import dev.sololog.config.ConfigEntry;
import dev.sololog.metadata.ConfigAdmin;
import dev.sololog.metadata.ConfigResource;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.Apis;
import dev.sololog.protocol.message.DescribeConfigsRequest;
import dev.sololog.protocol.message.DescribeConfigsRequest.DescribeConfigsResource;
import dev.sololog.protocol.message.DescribeConfigsResponse;
import dev.sololog.protocol.message.DescribeConfigsResponse.DescribeConfigsResourceResult;
import dev.sololog.protocol.message.DescribeConfigsResponse.DescribeConfigsResult;
import dev.sololog.protocol.message.DescribeConfigsResponse.DescribeConfigsSynonym;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Shows settings, each with where its value comes from. */
public record DescribeConfigsHandler(ConfigAdmin admin)
        implements Handler<DescribeConfigsRequest, DescribeConfigsResponse> {
    @Override
    public Api<DescribeConfigsRequest, DescribeConfigsResponse> api() {
        return Apis.DESCRIBE_CONFIGS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.DESCRIBE_CONFIGS, ResourceType.TOPIC);
    }

    @Override
    public CompletableFuture<DescribeConfigsResponse> handle(DescribeConfigsRequest request, Call call) {
        Consumer<DescribeConfigsResource> once =
                Replies.refusingRepeats(request.resources(), DescribeConfigsHandler::named);
        return CompletableFuture.completedFuture(new DescribeConfigsResponse()
                .results(Replies.lazily(request.resources(), resource -> {
                    DescribeConfigsResult result = new DescribeConfigsResult()
                            .resourceType(resource.resourceType())
                            .resourceName(resource.resourceName());
                    return Replies.partNow(
                            () -> {
                                once.accept(resource);
                                return result.configs(describe(resource, request, call));
                            },
                            failure -> result.errorCode(failure.error()).errorMessage(failure.getMessage()));
                })));
    }

    private static ConfigResource named(DescribeConfigsResource resource) {
        return new ConfigResource(resource.resourceType(), resource.resourceName());
    }

    private List<DescribeConfigsResourceResult> describe(
            DescribeConfigsResource resource, DescribeConfigsRequest request, Call call) {
        List<String> keys = resource.configurationKeys();
        return admin.describe(call.caller(), named(resource)).stream()
                .filter(entry -> keys == null || keys.isEmpty() || keys.contains(entry.name()))
                .map(entry -> describe(entry, request))
                .toList();
    }

    private static DescribeConfigsResourceResult describe(ConfigEntry entry, DescribeConfigsRequest request) {
        List<ConfigEntry.Synonym> synonyms = request.includeSynonyms() ? entry.synonyms() : List.of();
        return new DescribeConfigsResourceResult()
                .name(entry.name())
                .value(entry.value())
                .readOnly(entry.readOnly())
                .configSource(entry.source().id())
                .isSensitive(entry.sensitive())
                .configType(entry.type().id())
                .documentation(request.includeDocumentation() ? entry.help() : null)
                .synonyms(synonyms.stream()
                        .map(synonym -> new DescribeConfigsSynonym()
                                .name(synonym.name())
                                .value(synonym.value())
                                .source(synonym.source().id()))
                        .toList());
    }
}
