package dev.sololog.network;

import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/** Sizes a connection's reads by what it has been sending, and keeps them small while memory is short. */
final class ReadSizer extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int MIN_BYTES = 2048;
    private static final int MAX_BYTES = 512 * 1024;
    private static final int MAX_READS_PER_TURN = 4;

    private final MemoryBudget.Account account;
    private int nextBytes = MIN_BYTES;

    ReadSizer(MemoryBudget.Account account) {
        super(MAX_READS_PER_TURN);
        this.account = account;
    }

    @Override
    public ExtendedHandle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public int guess() {
                return nextBytes <= MemoryBudget.ALWAYS_ALLOWED_BYTES || account.mayReadMuch()
                        ? nextBytes
                        : MemoryBudget.ALWAYS_ALLOWED_BYTES;
            }

            @Override
            public void lastBytesRead(int bytes) {
                super.lastBytesRead(bytes);
                if (bytes >= nextBytes) {
                    nextBytes = Math.min(MAX_BYTES, 4 * nextBytes);
                } else if (bytes > 0 && bytes < nextBytes / 16) {
                    nextBytes = Math.max(MIN_BYTES, nextBytes / 2);
                }
            }
        };
    }
}
