package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sololog.Sololog;
import dev.sololog.SolologExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class OrdersTest {
    @RegisterExtension
    final SolologExtension sololog = new SolologExtension(Sololog.builder().topic("orders", 1));

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void anOrderSurvivesARestart(String compression, Sololog broker) throws Exception {
        send(broker, "a kettle", compression);

        broker.restart();

        assertEquals(List.of("a kettle"), readAll(broker));
    }

    @Test
    void anOrderIsKeptForAWeek(Sololog broker) throws Exception {
        send(broker, "a kettle", "none");

        broker.advanceClock(Duration.ofDays(6));
        assertEquals(List.of("a kettle"), readAll(broker));

        broker.advanceClock(Duration.ofDays(2));
        assertEquals(List.of(), readAll(broker));
    }

    @Test
    void theBrokerBringsNoLoggingBackEnd() {
        assertThrows(ClassNotFoundException.class, () -> Class.forName("ch.qos.logback.classic.Logger"));
    }

    private static void send(Sololog broker, String order, String compression) throws Exception {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", broker.bootstrapServers(), "compression.type", compression);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("orders", order)).get();
        }
    }

    private static List<String> readAll(Sololog broker) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", broker.bootstrapServers(), "auto.offset.reset", "earliest");
        TopicPartition partition = new TopicPartition("orders", 0);
        List<String> orders = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> orders.add(record.value()));
            }
        }
        return orders;
    }
}
