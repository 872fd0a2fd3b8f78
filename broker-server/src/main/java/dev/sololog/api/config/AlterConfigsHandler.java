package dev.sololog.api.config;

import dev.sololog.api.Replies;
import dev.sololog.metadata.ConfigAdmin;
import dev.sololog.metadata.ConfigResource;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.AlterConfigsRequest;
import dev.sololog.protocol.message.AlterConfigsRequest.AlterConfigsResource;
import dev.sololog.protocol.message.AlterConfigsRequest.AlterableConfig;
import dev.sololog.protocol.message.AlterConfigsResponse;
import dev.sololog.protocol.message.AlterConfigsResponse.AlterConfigsResourceResponse;
import dev.sololog.protocol.message.Apis;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Replaces all of a resource's overrides. */
public record AlterConfigsHandler(ConfigAdmin admin) implements Handler<AlterConfigsRequest, AlterConfigsResponse> {
    @Override
    public Api<AlterConfigsRequest, AlterConfigsResponse> api() {
        return Apis.ALTER_CONFIGS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.ALTER_CONFIGS, ResourceType.TOPIC);
    }

    @Override
    public CompletableFuture<AlterConfigsResponse> handle(AlterConfigsRequest request, Call call) {
        return Replies.eachUnlessRepeated(
                        request.resources(),
                        AlterConfigsHandler::named,
                        resource -> admin.replace(
                                call.caller(), named(resource), settingsOf(resource), request.validateOnly()),
                        (resource, done) -> resultOf(resource).errorMessage(null),
                        (resource, failure) ->
                                resultOf(resource).errorCode(failure.error()).errorMessage(failure.getMessage()))
                .thenApply(new AlterConfigsResponse()::responses);
    }

    private static ConfigResource named(AlterConfigsResource resource) {
        return new ConfigResource(resource.resourceType(), resource.resourceName());
    }

    private static Map<String, String> settingsOf(AlterConfigsResource resource) {
        resource.configs().forEach(Replies.refusingRepeats(resource.configs(), AlterableConfig::name));
        Map<String, String> settings = new HashMap<>();
        for (AlterableConfig setting : resource.configs()) {
            String value = setting.value();
            if (value != null) { // Like a key that is left out, one without a value returns to its default.
                settings.put(setting.name(), value);
            }
        }
        return settings;
    }

    private static AlterConfigsResourceResponse resultOf(AlterConfigsResource resource) {
        return new AlterConfigsResourceResponse()
                .resourceType(resource.resourceType())
                .resourceName(resource.resourceName());
    }
}
