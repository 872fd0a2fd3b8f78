package dev.sololog.http;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A whole request. Any thread may read it. */
public final class Request {
    private final HttpRequest head;
    private final byte[] body;
    private final InetAddress remote;
    private final boolean secure;
    private final String path;
    private final Fields query;

    Request(HttpRequest head, byte[] body, Channel channel) {
        this.head = head;
        this.body = body;
        this.remote = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        this.secure = channel.pipeline().get(TlsDetector.TLS) != null;
        try {
            QueryStringDecoder uri =
                    QueryStringDecoder.builder().semicolonIsNormalChar(true).build(head.uri());
            Map<String, String> parameters = new HashMap<>();
            uri.parameters().forEach((name, values) -> parameters.put(name, values.get(0)));
            this.path = uri.path();
            this.query = new Fields(parameters);
        } catch (IllegalArgumentException e) {
            throw new HttpError(400, "The address has a % that is not followed by two hex digits.");
        }
    }

    /** HEAD reads as GET, since the codec drops the body of its reply. */
    public String method() {
        return head.method().equals(HttpMethod.HEAD) ? "GET" : head.method().name();
    }

    public String path() {
        return path;
    }

    public Fields query() {
        return query;
    }

    /** Empty if there is none. */
    public String header(String name) {
        return head.headers().get(name, "");
    }

    /** The type is required because another site's form cannot send it. */
    public Fields json() {
        if (!header("Content-Type").toLowerCase(Locale.ROOT).startsWith("application/json")) {
            throw new HttpError(415, "Send the body with Content-Type: application/json.");
        }
        return new Fields(Json.readObject(body));
    }

    public InetAddress remote() {
        return remote;
    }

    /** Whether it came over TLS. */
    public boolean isSecure() {
        return secure;
    }
}
