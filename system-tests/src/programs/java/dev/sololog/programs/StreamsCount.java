package dev.sololog.programs;

import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Materialized;

/** Counts the numbers in topic "in" by their last digit, and writes each new count to "out" as digit=count. */
public final class StreamsCount {
    private StreamsCount() {}

    public static void main(String[] arguments) {
        Properties settings = new Properties();
        settings.put("bootstrap.servers", arguments[0]);
        settings.put("state.dir", arguments[1]);
        settings.put("application.id", "count");
        settings.put("processing.guarantee", "exactly_once_v2");
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        settings.put("statestore.cache.max.bytes", 0); // A cache would merge updates, and the test checks each one.

        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream("in")
                .groupBy((key, number) -> number.substring(number.length() - 1))
                .count(Materialized.as("digits"))
                .toStream()
                .mapValues((digit, count) -> digit + "=" + count)
                .to("out");
        new KafkaStreams(builder.build(), settings).start();
    }
}
