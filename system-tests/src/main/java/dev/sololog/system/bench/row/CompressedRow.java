package dev.sololog.system.bench.row;

import dev.sololog.protocol.record.Compression;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.Shape;
import dev.sololog.system.bench.report.Figure;
import java.util.List;
import java.util.Map;

/** Batches of JSON events, which a broker must decompress to check. */
record CompressedRow(Compression codec) implements Row {

    private static final Shape SHAPE = new Shape(4, 8, 100, 150, 1);

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.shared(Durability.RELAXED).warmUp();
        return List.of(RequestRate.measure(
                "100 JSON events a request",
                broker,
                lab.plan(),
                SHAPE,
                Batches.json(SHAPE.records(), codec),
                Map.of()));
    }
}
