package dev.sololog.system.shipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sololog.Sololog;
import dev.sololog.system.Command;
import dev.sololog.system.Wait;
import dev.sololog.system.bench.load.Batches;
import dev.sololog.system.bench.load.RawClient;
import io.netty.buffer.PooledByteBufAllocator;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a JVM of its own, where nothing else starts threads or opens files, and which must then end by itself. */
class EmbeddedCyclesIT {
    private static final int CYCLES = 200;
    /** The JVM opens jars, and Netty's pool takes its one chunk, on first use. */
    private static final int WARM_UP_CYCLES = 10;

    // Far less than one handle or one buffer for each cycle.
    private static final long HANDLES_OF_SLACK = 5;
    private static final long DIRECT_BYTES_OF_SLACK = 256 * 1024;

    @Test
    void startingAndClosingLeaksNothing(@TempDir Path temp) {
        Command.java("-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temp)
                .with("-Dio.netty.allocator.numDirectArenas=1")
                .with("-cp", System.getProperty("java.class.path"), EmbeddedCyclesIT.class.getName())
                .deadline(Duration.ofMinutes(10))
                .run()
                .succeeded();

        assertThat(temp).isEmptyDirectory();
    }

    public static void main(String[] arguments) {
        Map<Object, Object> properties = Map.copyOf(System.getProperties());
        cycle(WARM_UP_CYCLES);
        System.getProperties().remove("user.timezone"); // The JDK sets it on first use.
        assertThat(System.getProperties()).as("system properties").isEqualTo(properties);
        awaitNoThreadAndAtMost(Long.MAX_VALUE);
        long handles = handles();
        long directBytes = directBytes();

        cycle(CYCLES);

        // Before the collections that follow close what was merely dropped. The JVM itself reads a file now and then.
        assertThat(handles()).as("open handles").isLessThanOrEqualTo(handles + HANDLES_OF_SLACK);
        awaitNoThreadAndAtMost(directBytes + DIRECT_BYTES_OF_SLACK);
    }

    private static void cycle(int times) {
        for (int i = 0; i < times; i++) {
            try (Sololog broker = Sololog.builder().topic("t", 1).start()) {
                int port = URI.create(broker.listeners().get(0)).getPort();
                try (RawClient client = new RawClient(new InetSocketAddress("127.0.0.1", port))) {
                    client.lookUp("t");
                    assertThat(client.tryProduce("t", 0, (short) -1, Batches.of(10, 1000)))
                            .isZero();
                    assertThat(client.count("t", 0, Long.MAX_VALUE)).isEqualTo(10);
                }
            }
        }
    }

    private static void awaitNoThreadAndAtMost(long directBytes) {
        await().pollInSameThread().atMost(Wait.PATIENCE).untilAsserted(() -> {
            System.gc();
            assertThat(threads()).isEmpty();
            assertThat(directBytes()).as("direct memory").isLessThanOrEqualTo(directBytes);
        });
    }

    /** All but the JVM's own, which are in the group above ours, and this one. */
    private static Set<String> threads() {
        Thread main = Thread.currentThread();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.equals(main) && main.getThreadGroup().equals(thread.getThreadGroup()))
                .map(Thread::getName)
                .collect(Collectors.toSet());
    }

    private static long handles() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }

    private static long directBytes() {
        return PooledByteBufAllocator.DEFAULT.metric().usedDirectMemory()
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }
}
