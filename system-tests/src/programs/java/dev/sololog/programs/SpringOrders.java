package dev.sololog.programs;

import java.util.Map;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.annotation.EnableKafkaRetryTopic;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Listens to "orders" with Spring's default of three attempts, and prints each. "flaky" fails once, "bad" always. */
@Configuration
@EnableKafkaRetryTopic
public class SpringOrders {
    private final Map<String, Object> broker = Map.of("bootstrap.servers", System.getProperty("bootstrap"));

    public static void main(String[] arguments) {
        System.setProperty("bootstrap", arguments[0]);
        new AnnotationConfigApplicationContext(SpringOrders.class, Listener.class);
    }

    @Bean
    KafkaAdmin admin() {
        return new KafkaAdmin(broker);
    }

    @Bean
    KafkaTemplate<String, String> kafkaTemplate() {
        return new KafkaTemplate<>(
                new DefaultKafkaProducerFactory<>(broker, new StringSerializer(), new StringSerializer()));
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory() {
        var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
        factory.setConsumerFactory(
                new DefaultKafkaConsumerFactory<>(broker, new StringDeserializer(), new StringDeserializer()));
        return factory;
    }

    @Bean
    TaskScheduler scheduler() {
        return new ThreadPoolTaskScheduler();
    }

    public static class Listener {
        private volatile boolean flakyHasFailed;

        @RetryableTopic
        @KafkaListener(topics = "orders", groupId = "shop", properties = "auto.offset.reset=earliest")
        public void take(String order) {
            System.out.println(order);
            if (order.equals("flaky") && !flakyHasFailed) {
                flakyHasFailed = true;
                throw new IllegalStateException("Not yet");
            }
            if (order.equals("bad")) {
                throw new IllegalStateException("Never");
            }
        }
    }
}
