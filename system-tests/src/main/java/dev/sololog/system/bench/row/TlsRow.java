package dev.sololog.system.bench.row;

import dev.sololog.system.BrokerProcess;
import dev.sololog.system.Ports;
import dev.sololog.system.SelfSigned;
import dev.sololog.system.bench.lab.Durability;
import dev.sololog.system.bench.lab.Lab;
import dev.sololog.system.bench.lab.Meter;
import dev.sololog.system.bench.lab.Plan;
import dev.sololog.system.bench.lab.Subject;
import dev.sololog.system.bench.load.Acknowledgements;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.Clients;
import dev.sololog.system.bench.report.Figure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Bulk produce and fetch over TLS 1.3, by the official clients. Everything else goes by a plaintext listener. */
final class TlsRow implements Row {
    private static final String TOPIC = "tls";
    private static final int PARTITIONS = 8;
    private static final int VALUE_BYTES = 16_000;

    @Override
    public List<Figure> measure(Lab lab) throws Exception {
        Subject broker = lab.fresh(Durability.RELAXED);
        BrokerProcess process = broker.process();
        SelfSigned certificate = SelfSigned.make(process.folder(), "broker");
        String address = "127.0.0.1:" + Ports.free();
        process.addListener("SSL://" + address);
        process.set(
                "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL",
                "ssl.keystore.type=PEM",
                "ssl.keystore.location=" + certificate.keyStore());
        process.start();
        broker.warmUp().create(TOPIC, PARTITIONS);
        Map<String, String> client = Map.of(
                "security.protocol", "SSL",
                "ssl.enabled.protocols", "TLSv1.3",
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", certificate.certificate().toString(),
                "acks", "1",
                "batch.size", "262144",
                "send.buffer.bytes", "-1",
                "receive.buffer.bytes", "-1");

        Plan plan = lab.plan();
        long records = write(broker, address, client, plan);
        broker.flush();
        Meter meter = broker.meter();
        long measured = write(broker, address, client, plan);
        Figure produce = meter.read().rate("produce", megabytes(measured), "MB");
        broker.flush();
        broker.checkCount(TOPIC, PARTITIONS, records + measured);
        read(broker, address, client, plan);
        return List.of(produce, read(broker, address, client, plan));
    }

    private static long write(Subject broker, String address, Map<String, String> client, Plan plan)
            throws IOException {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(TOPIC, Batches.value(VALUE_BYTES));
        Acknowledgements acknowledgements = new Acknowledgements();
        long sent = 0;
        try (var producer = Clients.producer(address, client)) {
            Meter meter = broker.meter();
            do {
                acknowledgements.send(producer, record);
                sent++;
            } while (!meter.hasRun(plan.time()) && sent * VALUE_BYTES < plan.phaseBytes() / 2);
        }
        acknowledgements.expect(sent);
        return sent;
    }

    /** Reads the topic again and again. */
    private static Figure read(Subject broker, String address, Map<String, String> client, Plan plan)
            throws IOException {
        List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(TOPIC, index))
                .toList();
        try (var consumer = Clients.consumer(address, client)) {
            consumer.assign(partitions);
            long stored = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            long read = 0;
            Meter meter = broker.meter();
            do {
                read += Clients.next(consumer).count();
                if (read % stored == 0) {
                    partitions.forEach(partition -> consumer.seek(partition, 0));
                }
            } while (!meter.hasRun(plan.time()));
            return meter.read().rate("fetch", megabytes(read), "MB");
        }
    }

    private static double megabytes(long records) {
        return records * VALUE_BYTES / 1e6;
    }
}
