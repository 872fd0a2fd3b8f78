package dev.sololog.protocol;

/** A request type {@code Q} and its response {@code R}. The generated class {@code Apis} lists them all. */
public abstract class Api<Q extends Message, R extends Message> {
    private static final short API_VERSIONS_KEY = 18;

    private final short key;
    private final String name;
    private final short minVersion;
    private final short maxVersion;
    private final short firstFlexibleVersion;

    protected Api(int key, String name, int minVersion, int maxVersion, int firstFlexibleVersion) {
        this.key = (short) key;
        this.name = name;
        this.minVersion = (short) minVersion;
        this.maxVersion = (short) maxVersion;
        this.firstFlexibleVersion = (short) firstFlexibleVersion;
    }

    public final short key() {
        return key;
    }

    /** Kafka's name for it, such as {@code ListOffsets}. */
    public final String name() {
        return name;
    }

    public final short minVersion() {
        return minVersion;
    }

    /** The highest stable version. */
    public final short maxVersion() {
        return maxVersion;
    }

    /** Whether the version has compact lengths and tagged fields. */
    public final boolean isFlexible(short version) {
        return version >= firstFlexibleVersion;
    }

    public abstract Q readRequest(WireReader in, short version);

    public abstract R readResponse(WireReader in, short version);

    public final void writeResponseHeader(WireWriter out, short version, int correlationId) {
        out.writeInt(correlationId);
        // A client reads the ApiVersions reply before it knows what the broker speaks, so that header never changes.
        if (isFlexible(version) && key != API_VERSIONS_KEY) {
            out.writeUnsignedVarint(0);
        }
    }

    @Override
    public final String toString() {
        return name;
    }
}
