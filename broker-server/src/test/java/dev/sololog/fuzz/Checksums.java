package dev.sololog.fuzz;

import dev.sololog.protocol.record.RecordBatch;
import dev.sololog.storage.journal.JournalEntry;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Makes checksums right again, so that changed bytes reach the parsers behind them. */
final class Checksums {
    private static final int INDEX_CHECK_BYTES = 8;

    private Checksums() {}

    static void sealBatch(byte[] bytes, int from, int to) {
        put(bytes, from + RecordBatch.CRC_START - Integer.BYTES, bytes, from + RecordBatch.CRC_START, to);
    }

    static void sealLog(byte[] log) {
        for (int from = 0; from + RecordBatch.HEADER_BYTES <= log.length; ) {
            int size = RecordBatch.at(ByteBuffer.wrap(log), from).sizeInBytes();
            if (size < RecordBatch.HEADER_BYTES || size > log.length - from) {
                return;
            }
            sealBatch(log, from, from + size);
            from += size;
        }
    }

    static void sealJournal(byte[] journal) {
        for (int from = 0; from + JournalEntry.HEADER_BYTES <= journal.length; ) {
            int dataFrom = from + JournalEntry.HEADER_BYTES;
            int length = ByteBuffer.wrap(journal).getInt(dataFrom - Long.BYTES - Integer.BYTES);
            if (length < 0 || length > journal.length - dataFrom) {
                return;
            }
            put(journal, from, journal, from + Integer.BYTES, dataFrom + length);
            from = dataFrom + length;
        }
    }

    static void sealFramed(byte[] file) {
        if (file.length >= Integer.BYTES) {
            put(file, file.length - Integer.BYTES, file, 0, file.length - Integer.BYTES);
        }
    }

    /** @param laterIndexes how many other indexes follow this one in the summary */
    static void sealIndex(byte[] index, byte[] summary, int laterIndexes) {
        put(summary, summary.length - 2 * Integer.BYTES - laterIndexes * INDEX_CHECK_BYTES, index, 0, index.length);
        sealFramed(summary);
    }

    private static void put(byte[] target, int position, byte[] covered, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(covered, from, to - from);
        ByteBuffer.wrap(target).putInt(position, (int) crc.getValue());
    }
}
