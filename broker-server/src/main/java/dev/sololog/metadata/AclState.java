package dev.sololog.metadata;

import dev.sololog.protocol.WireReader;
import dev.sololog.security.acl.Acl;
import dev.sololog.state.StateRecord;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The ACLs that the metadata log holds. An ACL is all key, so making one twice stores it once. Owned by the admin thread. */
final class AclState {
    private final Set<Acl> acls = new LinkedHashSet<>();
    private boolean changed = true;

    Collection<Acl> all() {
        return acls;
    }

    boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    boolean contains(Acl acl) {
        return acls.contains(acl);
    }

    static StateRecord aclRecord(Acl acl, boolean present) {
        return RecordFormat.record(
                RecordFormat.ACL,
                out -> {
                    out.writeByte(acl.resources().type().id());
                    out.writeString(acl.resources().name(), true);
                    out.writeByte(acl.resources().patternType());
                    out.writeString(acl.principal(), true);
                    out.writeString(acl.host(), true);
                    out.writeByte(acl.operation().id());
                    out.writeByte(acl.permission());
                },
                present ? out -> {} : null);
    }

    void apply(WireReader key, boolean present) {
        Acl.Resources resources = Acl.Resources.of(key.readByte(), key.readString(true), key.readByte());
        Acl acl = Acl.of(resources, key.readString(true), key.readString(true), key.readByte(), key.readByte());
        changed |= present ? acls.add(acl) : acls.remove(acl);
    }
}
