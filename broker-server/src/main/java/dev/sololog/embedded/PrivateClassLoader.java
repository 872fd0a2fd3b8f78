package dev.sololog.embedded;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads the broker and its libraries from a folder inside our jar, so that they neither meet nor replace the
 * application's. Renaming their packages would not do: the native code of zstd and snappy is bound to theirs.
 */
public final class PrivateClassLoader extends ClassLoader {
    private static final String FOLDER = "META-INF/sololog/";
    private static final String STARTER = "dev.sololog.broker.RestartableBroker$Starter";

    static {
        registerAsParallelCapable();
    }

    private static final PrivateClassLoader INSTANCE = new PrivateClassLoader();

    /** Null where the broker's classes lie on the class path itself. Asking the parent for each file would search all of Java's modules first. */
    private final @Nullable URL starter = getParent().getResource(FOLDER + STARTER.replace('.', '/') + ".class");

    private PrivateClassLoader() {
        super("sololog", PrivateClassLoader.class.getClassLoader());
    }

    /** Where the broker's classes lie on the class path itself, as in the tarball, they come from there. */
    public static EmbeddedBroker.Starter starter() {
        try {
            return INSTANCE.loadClass(STARTER)
                    .asSubclass(EmbeddedBroker.Starter.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "The broker's classes are missing from " + FOLDER + " in Sololog's jar. Was it repackaged?", e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] own = name.startsWith("java.") || usesApplicationsLogging(name) ? null : readClass(name);
            return own == null
                    ? getParent().loadClass(name)
                    : defineClass(name, own, 0, own.length, PrivateClassLoader.class.getProtectionDomain());
        }
    }

    /** The broker logs where the application does, if that has slf4j. */
    private boolean usesApplicationsLogging(String className) {
        return className.startsWith("org.slf4j.") && getParent().getResource("org/slf4j/LoggerFactory.class") != null;
    }

    private byte @Nullable [] readClass(String name) throws ClassNotFoundException {
        if (starter == null) {
            return null;
        }
        try (InputStream in = new URL(starter, "../../../" + name.replace('.', '/') + ".class").openStream()) {
            return in.readAllBytes();
        } catch (FileNotFoundException notOurs) {
            return null;
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : getParent().getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        URL own = findResource(name);
        return own != null ? Collections.enumeration(List.of(own)) : getParent().getResources(name);
    }

    @Override
    protected @Nullable URL findResource(String name) {
        return getParent().getResource(FOLDER + name);
    }
}
