package dev.sololog.security.acl;

import dev.sololog.protocol.ErrorCode;

/** What an ACL is about. Delegation tokens and users are kept so that a cluster's ACLs can be copied whole. */
public enum ResourceType {
    TOPIC(2, ErrorCode.TOPIC_AUTHORIZATION_FAILED),
    GROUP(3, ErrorCode.GROUP_AUTHORIZATION_FAILED),
    CLUSTER(4, ErrorCode.CLUSTER_AUTHORIZATION_FAILED),
    TRANSACTIONAL_ID(5, ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED),
    DELEGATION_TOKEN(6, ErrorCode.CLUSTER_AUTHORIZATION_FAILED),
    USER(7, ErrorCode.CLUSTER_AUTHORIZATION_FAILED);

    /** The name of the one resource of type CLUSTER. */
    public static final String CLUSTER_NAME = "kafka-cluster";

    private final byte id;
    private final ErrorCode refusal;

    ResourceType(int id, ErrorCode refusal) {
        this.id = (byte) id;
        this.refusal = refusal;
    }

    static ResourceType withId(byte id) {
        for (ResourceType type : values()) {
            if (type.id == id) {
                return type;
            }
        }
        throw Acl.invalid("resource type", id);
    }

    /** The number that stands for it in the protocol and in the metadata log. */
    public byte id() {
        return id;
    }

    public ErrorCode refusal() {
        return refusal;
    }

    /** The bits of the operations that replies report for a resource of this type. */
    int operations() {
        int common = Operation.DESCRIBE.bit() | Operation.DESCRIBE_CONFIGS.bit() | Operation.ALTER_CONFIGS.bit();
        int shaping = Operation.CREATE.bit() | Operation.ALTER.bit();
        int consuming = Operation.READ.bit() | Operation.DELETE.bit();
        return switch (this) {
            case TOPIC -> common | shaping | consuming | Operation.WRITE.bit();
            case GROUP -> common | consuming;
            case CLUSTER -> common | shaping | Operation.CLUSTER_ACTION.bit() | Operation.IDEMPOTENT_WRITE.bit();
            default -> 0;
        };
    }
}
