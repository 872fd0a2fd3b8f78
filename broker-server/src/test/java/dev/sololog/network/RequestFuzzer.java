package dev.sololog.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.protocol.Api;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.MalformedMessageException;
import dev.sololog.protocol.Message;
import dev.sololog.protocol.RequestHeader;
import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import dev.sololog.protocol.message.Apis;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A connection's bytes, after one that says how many come in each read. How they are cut must not change the frames,
 * and a request that decodes must come out the same once it has been encoded and decoded again.
 */
public final class RequestFuzzer {
    private static final int MAX_FRAME_BYTES = 1 << 20;
    private static final int MAX_ELEMENTS = 10_000;

    private RequestFuzzer() {}

    /** Each version of each request, with all its fields zero or empty. */
    public static List<byte[]> examples() {
        List<byte[]> examples = new ArrayList<>();
        for (Api<?, ?> api : Apis.ALL) {
            for (short version = api.minVersion(); version <= api.maxVersion(); version++) {
                ByteBuffer example = ByteBuffer.allocate(100);
                example.put((byte) 7)
                        .putInt(example.remaining() - 4)
                        .putShort(api.key())
                        .putShort(version);
                while (api.isFlexible(version) && example.hasRemaining()) {
                    example.put((byte) (example.position() < 16 ? 0 : 1)); // Past the header, 1 is the empty length.
                }
                examples.add(example.array());
            }
        }
        return examples;
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 1) {
            List<ByteBuffer> frames = frames(input, input.length);
            assertThat(frames(input, 1 + (input[0] & 0xff))).isEqualTo(frames);
            frames.forEach(RequestFuzzer::decode);
        }
    }

    private static List<ByteBuffer> frames(byte[] input, int readBytes) {
        List<ByteBuffer> frames = new ArrayList<>();
        FrameReader reader = new FrameReader(UnpooledByteBufAllocator.DEFAULT, MAX_FRAME_BYTES);
        try {
            for (int from = 1; from < input.length; from += readBytes) {
                reader.add(Unpooled.wrappedBuffer(input, from, Math.min(readBytes, input.length - from)));
                assertThat(reader.heldBytes()).isLessThanOrEqualTo(2L * input.length + 256);
            }
        } catch (BadFrameException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
        while (reader.hasFrame()) {
            ByteBuf frame = reader.take();
            frames.add(ByteBuffer.wrap(ByteBufUtil.getBytes(frame)));
            frame.release();
        }
        reader.release();
        return frames;
    }

    private static void decode(ByteBuffer frame) {
        WireReader in = new WireReader(frame, MAX_ELEMENTS);
        Api<?, ?> api;
        short version;
        Message request;
        try {
            RequestHeader header = RequestHeader.read(in);
            version = header.apiVersion();
            api = Apis.ALL.stream()
                    .filter(each -> each.key() == header.apiKey())
                    .findAny()
                    .orElse(null);
            if (api == null || version < api.minVersion() || version > api.maxVersion()) {
                return;
            }
            if (api.isFlexible(version)) {
                in.skipTaggedFields();
            }
            request = api.readRequest(in, version);
        } catch (MalformedMessageException | ApiException refused) {
            return;
        }
        byte[] encoded = encode(request, version);
        assertThat(encode(api.readRequest(new WireReader(ByteBuffer.wrap(encoded)), version), version))
                .isEqualTo(encoded);
    }

    private static byte[] encode(Message request, short version) {
        return WireWriter.toBytes(out -> request.write(out, version));
    }
}
