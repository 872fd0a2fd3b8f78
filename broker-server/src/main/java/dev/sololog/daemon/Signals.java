package dev.sololog.daemon;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Makes SIGTERM and Ctrl-C an ordinary exit. The JVM would report 143 or 130, which service managers take for a
 * failure, and halting in a shutdown hook would leave the codecs' native libraries behind in the temp folder.
 */
final class Signals {
    private Signals() {}

    /** By reflection, because the compiler's warning about {@code sun.misc} cannot be turned off. */
    static void exitWithZero() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        System.exit(0);
                        return proxy;
                    });
            Method handle = signal.getMethod("handle", signal, handlerType);
            for (String name : List.of("TERM", "INT")) {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            LoggerFactory.getLogger(Signals.class).debug("A signal will give the JVM's own exit status", e);
        }
    }
}
