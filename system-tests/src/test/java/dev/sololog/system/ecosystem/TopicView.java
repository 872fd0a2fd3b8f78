package dev.sololog.system.ecosystem;

import dev.sololog.system.BrokerProcess;
import dev.sololog.testkit.OfficialClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** A test's own view of a broker: it feeds a program's input and reads its output. */
final class TopicView implements AutoCloseable {
    private final String bootstrap;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;

    TopicView(BrokerProcess broker) {
        bootstrap = broker.bootstrap();
        admin = OfficialClients.admin(bootstrap);
        producer = OfficialClients.producer(bootstrap);
    }

    static <T> T result(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    Admin admin() {
        return admin;
    }

    void create(String topic, int partitions) {
        create(new NewTopic(topic, partitions, (short) 1));
    }

    /**
     * Returns once every partition is served. Before that, Kafka may refuse a producer's first batch and take its
     * second, and then refuses the first for good as out of order.
     */
    void create(NewTopic... topics) {
        result(admin.createTopics(List.of(topics)).all());
        try (var consumer = OfficialClients.consumer(bootstrap, "allow.auto.create.topics=false")) {
            for (NewTopic topic : topics) {
                consumer.endOffsets(IntStream.range(0, topic.numPartitions())
                        .mapToObj(index -> new TopicPartition(topic.name(), index))
                        .toList());
            }
        }
    }

    boolean exists(String topic) {
        return result(admin.listTopics().names()).contains(topic);
    }

    /** Each value is its own key. Returns once all are acknowledged. */
    void write(String topic, List<String> values) {
        List<Future<?>> acknowledgements = new ArrayList<>();
        values.forEach(value -> acknowledgements.add(producer.send(new ProducerRecord<>(topic, value, value))));
        try {
            for (Future<?> acknowledgement : acknowledgements) {
                acknowledgement.get();
            }
        } catch (Exception e) {
            throw new IllegalStateException("Cannot write to " + topic, e);
        }
    }

    /** All that is committed by now, in order within each partition. */
    List<ConsumerRecord<String, String>> records(String topic) {
        try (var consumer = OfficialClients.consumer(
                bootstrap, "isolation.level=read_committed", "allow.auto.create.topics=false")) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            return partitions.isEmpty() ? List.of() : OfficialClients.readToEnd(consumer, partitions);
        }
    }

    List<String> values(String topic) {
        return records(topic).stream().map(ConsumerRecord::value).toList();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }
}
