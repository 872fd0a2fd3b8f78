package dev.sololog.group;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The members of a group by id, and the static ones by instance id too. */
final class Roster<M> {
    private final NavigableMap<String, M> byId = new TreeMap<>();
    private final Map<String, String> idByInstance = new HashMap<>();
    private final Function<M, @Nullable String> instanceId;
    private final ToLongFunction<M> bytesOf;
    private long bytes;

    Roster(Function<M, @Nullable String> instanceId, ToLongFunction<M> bytesOf) {
        this.instanceId = instanceId;
        this.bytesOf = bytesOf;
    }

    /** Replaces a member or, given null, removes it. Returns the one that was there. */
    @Nullable
    M put(String id, @Nullable M member) {
        M old = member == null ? byId.remove(id) : byId.put(id, member);
        bytes += (member == null ? 0 : bytesOf.applyAsLong(member)) - (old == null ? 0 : bytesOf.applyAsLong(old));
        if (old != null) {
            idByInstance.remove(instanceId.apply(old), id);
        }
        String instance = member == null ? null : instanceId.apply(member);
        if (instance != null) {
            idByInstance.put(instance, id);
        }
        return old;
    }

    @Nullable
    M get(String id) {
        return byId.get(id);
    }

    @Nullable
    M ofInstance(@Nullable String instance) {
        String id = idByInstance.get(instance);
        return id == null ? null : byId.get(id);
    }

    /** Throws unless there is such a member, and it still holds the instance id if one is given. */
    M require(String id, @Nullable String instance) {
        String holder = instance == null ? id : idByInstance.get(instance);
        if (holder != null && !holder.equals(id)) {
            throw Group.fencedInstance();
        }
        M member = holder == null ? null : byId.get(id);
        if (member == null) {
            throw Group.unknownMember(id);
        }
        return member;
    }

    /** Like {@link #require}, but an operator may name a static member by its instance id alone. */
    String requireLeaver(String id, @Nullable String instance) {
        String resolved = id.isEmpty() ? idByInstance.getOrDefault(instance, id) : id;
        require(resolved, instance);
        return resolved;
    }

    Collection<M> all() {
        return byId.values();
    }

    int size() {
        return byId.size();
    }

    /** A rough figure for the heap that the members take. */
    long bytes() {
        return bytes;
    }
}
