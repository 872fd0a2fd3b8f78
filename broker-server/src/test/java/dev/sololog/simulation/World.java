package dev.sololog.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.broker.Services;
import dev.sololog.broker.SimulatedBroker;
import dev.sololog.partition.Errors;
import dev.sololog.protocol.ApiException;
import dev.sololog.protocol.ErrorCode;
import dev.sololog.storage.cleaner.DiskBudget;
import dev.sololog.storage.log.StoreConfig;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** The broker, what its clients know, and which failures the faults so far excuse. */
final class World {
    final Random random;
    final SimulatedBroker broker;
    final boolean syncs;
    final DiskBudget budget;
    final Map<Kind, TopicModel> topics = new TreeMap<>();
    final List<TopicModel> deletedTopics = new ArrayList<>();

    /** Whether the disk was made to fail or fill since the broker started. */
    boolean troubled;

    private final Queue<Runnable> answers = new ArrayDeque<>();
    private final Set<Long> producerIds = new HashSet<>();
    private long numbers;

    World(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        syncs = random.nextBoolean();
        budget = random.nextInt(4) > 0
                ? DiskBudget.NONE
                : new DiskBudget(random.nextInt(30_000, 50_000), random.nextInt(3) > 0);
        broker = new SimulatedBroker(
                random.nextLong(),
                new StoreConfig.Sizes(random.nextBoolean() ? 200 : 2000, 4000, 10_000, 5000, 8192),
                "log.durability=" + (syncs ? "sync" : "relaxed"),
                "log.segment.bytes=1024",
                "log.index.interval.bytes=200",
                "log.segment.delete.delay.ms=2000",
                "log.cleaner.delete.retention.ms=2000",
                "log.cleaner.min.cleanable.ratio=0.1");
    }

    Services services() {
        return broker.services;
    }

    long nextNumber() {
        return ++numbers;
    }

    /** One that clients write to, or null. */
    TopicModel someTopic() {
        return topics.get(Kind.values()[random.nextInt(Kind.TARGET.ordinal())]);
    }

    /** Has the answer handled after this step, unless the broker dies before giving it. One of its two parts is null. */
    <T> void ask(CompletableFuture<T> request, BiConsumer<T, ApiException> handler) {
        request.whenComplete((result, failure) -> {
            if (!broker.disk.isDown()) {
                answers.add(() -> handler.accept(result, failure == null ? null : Errors.of(failure)));
            }
        });
    }

    void hearAnswers() {
        while (!answers.isEmpty()) {
            answers.remove().run();
        }
    }

    /** Fails unless a fault explains the error. The budget may refuse records, and nothing else. */
    void excuse(ApiException error, boolean wasProduce) {
        boolean clientsRetry = wasProduce
                ? error.error() == ErrorCode.KAFKA_STORAGE_ERROR || error.error() == ErrorCode.NOT_ENOUGH_REPLICAS
                : error.error() == ErrorCode.COORDINATOR_NOT_AVAILABLE;
        if (!clientsRetry || !(troubled || (wasProduce && budget.isSet()))) {
            throw new AssertionError("Refused for no reason: " + error.error() + ": " + error.getMessage(), error);
        }
    }

    void newProducerId(long id) {
        assertThat(producerIds.add(id)).as("producer id %d is new", id).isTrue();
    }
}
