package dev.sololog.schedule;

import dev.sololog.protocol.WireReader;
import dev.sololog.protocol.WireWriter;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which records of a waiting room's partition have been taken for delivery, in a few numbers however many there are.
 * Records leave in due order, so a round takes all that it knew of up to some place in that order.
 *
 * @param floor no record below this offset is pending
 * @param marks usually one; more while records arrive that are due before some already taken
 * @param delays what {@code schedule.delay.ms} was from which offset on, so that a record's due time never changes
 */
record Progress(long floor, List<Mark> marks, List<Delay> delays) {
    static final Progress NONE = new Progress(0, List.of(), List.of());

    /** Of the records below {@code knownOffset}, all up to that due time and offset are taken. */
    record Mark(long knownOffset, long dueMs, long offset) {
        boolean reaches(long otherDueMs, long otherOffset) {
            return otherDueMs != dueMs ? otherDueMs < dueMs : otherOffset <= offset;
        }
    }

    record Delay(long fromOffset, long ms) {}

    boolean isTaken(long dueMs, long offset) {
        for (Mark mark : marks) {
            if (offset < mark.knownOffset() && mark.reaches(dueMs, offset)) {
                return true;
            }
        }
        return false;
    }

    long delayAt(long offset) {
        int index = delays.size() - 1;
        while (index > 0 && delays.get(index).fromOffset() > offset) {
            index--;
        }
        return delays.get(index).ms();
    }

    Progress with(Mark newest) {
        Stream<Mark> stillNeeded = marks.stream().filter(mark -> !newest.reaches(mark.dueMs(), mark.offset()));
        return new Progress(floor, Stream.concat(stillNeeded, Stream.of(newest)).toList(), delays);
    }

    /** Records that a round has known of keep their delay, or one could be taken twice. */
    Progress withDelay(long offset, long ms) {
        long fromOffset = marks.stream().mapToLong(Mark::knownOffset).reduce(offset, Math::max);
        return !delays.isEmpty() && delays.get(delays.size() - 1).ms() == ms
                ? this
                : new Progress(
                        floor,
                        marks,
                        Stream.concat(delays.stream(), Stream.of(new Delay(fromOffset, ms)))
                                .toList());
    }

    Progress withFloor(long offset) {
        int first = 0;
        while (first + 1 < delays.size() && delays.get(first + 1).fromOffset() <= offset) {
            first++;
        }
        return new Progress(
                offset,
                marks.stream().filter(mark -> mark.knownOffset() > offset).toList(),
                List.copyOf(delays.subList(first, delays.size())));
    }

    void write(WireWriter out) {
        out.writeLong(floor);
        out.writeList(marks, true, (writer, mark) -> {
            writer.writeLong(mark.knownOffset());
            writer.writeLong(mark.dueMs());
            writer.writeLong(mark.offset());
        });
        out.writeList(delays, true, (writer, delay) -> {
            writer.writeLong(delay.fromOffset());
            writer.writeLong(delay.ms());
        });
    }

    static Progress read(WireReader in) {
        return new Progress(
                in.readLong(),
                in.readList(true, reader -> new Mark(reader.readLong(), reader.readLong(), reader.readLong())),
                in.readList(true, reader -> new Delay(reader.readLong(), reader.readLong())));
    }
}
