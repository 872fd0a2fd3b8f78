package dev.sololog.api.security;

import dev.sololog.api.Replies;
import dev.sololog.metadata.UserAdmin;
import dev.sololog.network.Access;
import dev.sololog.network.Call;
import dev.sololog.network.Handler;
import dev.sololog.protocol.Api;
import dev.sololog.protocol.message.AlterUserScramCredentialsRequest;
import dev.sololog.protocol.message.AlterUserScramCredentialsRequest.ScramCredentialDeletion;
import dev.sololog.protocol.message.AlterUserScramCredentialsRequest.ScramCredentialUpsertion;
import dev.sololog.protocol.message.AlterUserScramCredentialsResponse;
import dev.sololog.protocol.message.AlterUserScramCredentialsResponse.AlterUserScramCredentialsResult;
import dev.sololog.protocol.message.Apis;
import dev.sololog.security.ScramCredential;
import dev.sololog.security.ScramMechanism;
import dev.sololog.security.acl.Operation;
import dev.sololog.security.acl.ResourceType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Sets and deletes SCRAM credentials. The changes to one user succeed or fail together. */
public record AlterUserScramCredentialsHandler(UserAdmin admin)
        implements Handler<AlterUserScramCredentialsRequest, AlterUserScramCredentialsResponse> {
    private record Changes(List<ScramCredentialDeletion> deletions, List<ScramCredentialUpsertion> upsertions) {
        Changes() {
            this(new ArrayList<>(), new ArrayList<>());
        }
    }

    @Override
    public Api<AlterUserScramCredentialsRequest, AlterUserScramCredentialsResponse> api() {
        return Apis.ALTER_USER_SCRAM_CREDENTIALS;
    }

    @Override
    public Access access() {
        return Access.needs(Operation.ALTER, ResourceType.CLUSTER);
    }

    @Override
    public CompletableFuture<AlterUserScramCredentialsResponse> handle(
            AlterUserScramCredentialsRequest request, Call call) {
        Map<String, Changes> byUser = new LinkedHashMap<>();
        Function<String, Changes> changesOf = user -> byUser.computeIfAbsent(user, name -> new Changes());
        request.deletions()
                .forEach(gone -> changesOf.apply(gone.name()).deletions().add(gone));
        request.upsertions()
                .forEach(set -> changesOf.apply(set.name()).upsertions().add(set));
        return Replies.each(byUser.entrySet(), user -> alter(user.getKey(), user.getValue(), call))
                .thenApply(new AlterUserScramCredentialsResponse()::results);
    }

    private CompletableFuture<AlterUserScramCredentialsResult> alter(String user, Changes changes, Call call) {
        AlterUserScramCredentialsResult result = new AlterUserScramCredentialsResult().user(user);
        return Replies.part(
                () -> admin.alter(
                        call.caller(),
                        user,
                        changes.deletions().stream()
                                .map(gone -> ScramMechanism.withId(gone.mechanism()))
                                .toList(),
                        changes.upsertions().stream()
                                .map(set -> ScramCredential.of(
                                        ScramMechanism.withId(set.mechanism()),
                                        set.iterations(),
                                        set.salt(),
                                        set.saltedPassword()))
                                .toList()),
                done -> result.errorMessage(null),
                failure -> result.errorCode(failure.error()).errorMessage(failure.getMessage()));
    }
}
