package dev.sololog.storage.cleaner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SipHashTest {
    /** From the reference implementation's 128-bit vectors: the key is bytes 0 to 15, the message bytes 0 to n - 1. */
    @ParameterizedTest
    @CsvSource({
        "0, a3817f04ba25a8e66df67214c7550293",
        "1, da87c1d86b99af44347659119b22fc45",
        "7, a1f1ebbed8dbc153c0b84aa61ff08239",
        "8, 3b62a9ba6258f5610f83e264f31497b4",
        "15, 5493e99933b0a8117e08ec0f97cfc3d9",
        "63, 5150d1772f50834a503e069a973fbd7c"
    })
    void matchesThePublishedVectors(int length, String expected) {
        ByteBuffer message = ByteBuffer.allocate(3 + length).position(3);
        IntStream.range(0, length).forEach(i -> message.put(3 + i, (byte) i));
        SipHash hash = new SipHash(0x0706050403020100L, 0x0f0e0d0c0b0a0908L);
        hash.digest(message);
        assertThat("%016x%016x".formatted(Long.reverseBytes(hash.low()), Long.reverseBytes(hash.high())))
                .isEqualTo(expected);
    }
}
