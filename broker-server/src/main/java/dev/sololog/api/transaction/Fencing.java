package dev.sololog.api.transaction;

import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;

/** Tells a producer that it has been shut out, in a code that it knows. */
final class Fencing {
    private Fencing() {}

    static ErrorCode codeOf(ApiException refusal, boolean knowsFenced) {
        return refusal.error() == ErrorCode.PRODUCER_FENCED && !knowsFenced
                ? ErrorCode.INVALID_PRODUCER_EPOCH
                : refusal.error();
    }
}
