package dev.sololog.storage.log;

import dev.sololog.storage.disk.Checksummed;
import dev.sololog.storage.producer.ProducerState;
import dev.sololog.storage.segment.SegmentSummary;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What a checkpoint keeps of a log: enough to go on from the end of its active segment without reading any of it. */
record LogState(long startOffset, SegmentSummary active, EpochHistory epochs, List<ProducerState> producers) {
    static final LogState NEW = new LogState(0, SegmentSummary.empty(0), EpochHistory.FIRST, List.of());

    Point recoveryPoint() {
        return Point.endOf(active);
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(startOffset);
        active.write(out);
        epochs.write(out);
        out.writeInt(producers.size());
        for (ProducerState producer : producers) {
            producer.write(out);
        }
    }

    static LogState read(DataInput in) throws IOException {
        LogState state = new LogState(in.readLong(), SegmentSummary.read(in), EpochHistory.read(in), new ArrayList<>());
        Checksummed.require(state.startOffset >= 0 && state.startOffset <= state.active.nextOffset());
        for (int left = in.readInt(); left > 0; left--) {
            state.producers.add(ProducerState.read(in));
        }
        return state;
    }
}
