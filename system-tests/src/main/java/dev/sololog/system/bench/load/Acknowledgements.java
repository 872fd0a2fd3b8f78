package dev.sololog.system.bench.load;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Counts a producer's acknowledgements. The producer's thread writes, and any may read. */
public final class Acknowledgements implements Callback {
    private final AtomicLong count = new AtomicLong();
    private volatile @Nullable Exception failure;

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the outcome.
    public void send(KafkaProducer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record) {
        producer.send(record, this);
    }

    @Override
    public void onCompletion(RecordMetadata metadata, @Nullable Exception exception) {
        if (exception == null) {
            count.incrementAndGet();
        } else {
            failure = exception;
        }
    }

    /** Throws unless every record that was sent has been acknowledged. */
    public void expect(long sent) {
        if (failure != null) {
            throw new IllegalStateException("A record was not acknowledged", failure);
        }
        if (count.get() != sent) {
            throw new IllegalStateException(count + " of " + sent + " records were acknowledged");
        }
    }
}
