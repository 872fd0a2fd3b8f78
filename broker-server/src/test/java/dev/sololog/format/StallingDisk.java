package dev.sololog.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sololog.storage.disk.Disk;
import dev.sololog.storage.disk.DiskFile;
import dev.sololog.storage.disk.LocalDisk;
import java.io.SyncFailedException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.function.Executable;

/** The real disk, on which chosen threads stop for good, so that a folder can be copied in the middle of their work. */
final class StallingDisk {
    private final Disk real = new LocalDisk();
    private final Map<String, CountDownLatch> stalls = new ConcurrentHashMap<>();
    private volatile String failingFolder = "";

    /** Runs the trigger, and returns once a thread has written to that partition's segment and stopped. */
    void stallAfterWriteTo(String partition, Executable trigger) throws Throwable {
        stallAt(partition + ".log", trigger);
    }

    /** Runs the trigger, and returns once the cleaner has committed a swap in that partition and stopped. */
    void stallAfterSwapIn(String partition, Executable trigger) throws Throwable {
        stallAt(partition + ".swap", trigger);
    }

    void failSyncsIn(String partition) {
        failingFolder = partition;
    }

    Disk disk() {
        return proxy(Disk.class, (self, method, arguments) -> {
            Object result = call(real, method, arguments);
            if (method.getName().equals("rename")) {
                passed((Path) arguments[1]);
            }
            return result instanceof DiskFile file ? watched(file, (Path) arguments[0]) : result;
        });
    }

    private DiskFile watched(DiskFile file, Path path) {
        return proxy(DiskFile.class, (self, method, arguments) -> {
            if (method.getName().equals("sync") && folderOf(path).equals(failingFolder)) {
                throw new SyncFailedException("The disk has failed");
            }
            Object result = call(file, method, arguments);
            if (method.getName().equals("write")) {
                passed(path);
            }
            return result;
        });
    }

    private void stallAt(String place, Executable trigger) throws Throwable {
        CountDownLatch reached = new CountDownLatch(1);
        stalls.put(place, reached);
        trigger.execute();
        assertThat(reached.await(1, TimeUnit.MINUTES))
                .as("a thread at %s", place)
                .isTrue();
    }

    private void passed(Path file) throws InterruptedException {
        String name = file.getFileName().toString();
        CountDownLatch reached = stalls.get(folderOf(file) + name.substring(Math.max(0, name.lastIndexOf('.'))));
        if (reached != null) {
            reached.countDown();
            Thread.currentThread().join();
        }
    }

    private static String folderOf(Path file) {
        return file.getParent().getFileName().toString();
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
