package dev.sololog.daemon;

import ch.qos.logback.classic.LoggerContext;
import dev.sololog.broker.Broker;
import dev.sololog.broker.StartupException;
import dev.sololog.config.BrokerConfig;
import dev.sololog.config.Loggers;
import dev.sololog.config.listener.Endpoint;
import dev.sololog.config.listener.Listener;
import dev.sololog.config.setting.BrokerSettings;
import dev.sololog.config.setting.ConfigException;
import dev.sololog.protocol.record.NativeLibraries;
import dev.sololog.storage.time.SystemClock;
import java.io.IOException;
import java.net.URI;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process around a broker. The main thread starts the broker, and the shutdown hook closes it. */
public final class Daemon {
    /** The exit status of a broker whose backup another has taken over. */
    private static final int DEPOSED = 3;

    private final Install install;
    private final BrokerConfig config;
    private final Logging logging;
    private final Loggers loggers;
    private final Logger log;
    private volatile @Nullable PidFile pidFile;
    private volatile @Nullable Broker broker;

    private Daemon(Install install, BrokerConfig config) {
        this.install = install;
        this.config = config;
        LoggerContext context = BareLogback.bind();
        this.logging = new Logging(context, install.loggingFile());
        this.loggers = new LogbackLoggers(context);
        Install.rootLogLevel().ifPresent(level -> loggers.setLevel(Loggers.ROOT, level));
        this.log = LoggerFactory.getLogger(Daemon.class);
    }

    /** The entry point of {@code sololog server}. Does what the command line asks. If that is to start a broker, it never returns. */
    public static void main(String[] args) {
        preloadRandomness();
        try {
            Install install = Install.fromSystemProperties();
            Arguments arguments = Arguments.parse(args);
            switch (arguments.action()) {
                case HELP -> System.out.print(Arguments.USAGE);
                case VERSION -> System.out.println(Install.version());
                case STOP -> Stopper.stop(install.logs(), arguments.nodeId());
                case CHECK -> check(install.loadSettings(arguments));
                case START -> new Daemon(install, install.loadSettings(arguments)).serve(arguments.detached());
            }
        } catch (CommandException | ConfigException | StartupException e) {
            String.valueOf(e.getMessage()).lines().forEach(Daemon::complain);
            System.exit(1);
        } catch (RuntimeException | Error e) {
            // A bug. Left uncaught, it would leave the threads of a half-started broker running.
            e.printStackTrace(System.err);
            System.exit(1);
        }
    }

    /** Java's security providers are slow to load, and the broker needs them early. Overlap that with reading the settings. */
    private static void preloadRandomness() {
        Thread preload = new Thread(() -> new SecureRandom().nextLong(), "sololog-preload");
        preload.setDaemon(true);
        preload.start();
    }

    private static void check(BrokerConfig config) {
        config.warnings().forEach(Daemon::complain);
        Install.rootLogLevel();
        Broker.check(config);
        config.fromEnvironment()
                .forEach(setting -> System.out.println("From the environment: " + LogLine.escape(setting)));
        System.out.println("The settings are valid.");
    }

    private static void complain(String message) {
        System.err.println("sololog: " + LogLine.escape(message));
    }

    private void serve(boolean detached) {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> log.error("Thread {} failed", thread.getName(), e));
        Runtime.getRuntime().addShutdownHook(new Thread(this::shutDown, "sololog-shutdown"));
        Signals.exitWithZero();
        claimPidFile(detached);
        config.fromEnvironment().forEach(setting -> log.info("From the environment: {}", setting));
        NativeLibraries.fallBackTo(config.dataFolder());
        config.warnings().forEach(warning -> log.warn("{}", warning));
        Broker started = start(detached);
        broker = started;
        announce(started);
        if (detached) {
            logging.leaveConsole();
            System.out.write(0); // The launcher waits for this byte.
            System.out.close();
        }
        Install.holdJarsOpen();
        started.whenDeposed().join();
        System.exit(DEPOSED);
    }

    private void claimPidFile(boolean detached) {
        try {
            PidFile claimed = PidFile.claim(install.logs(), config.nodeId());
            pidFile = claimed;
            if (detached) {
                logging.alsoToFile(claimed.logFile());
            }
        } catch (IOException e) {
            String problem = "Cannot write a pid file in " + install.logs() + " (" + e + ")";
            if (detached) {
                throw new CommandException(problem + ". Set LOG_DIR to a folder for the logs.");
            }
            log.warn("{}, so kafka-server-stop.sh will not find this broker. Set LOG_DIR to mend that.", problem);
        }
    }

    private Broker start(boolean detached) {
        try {
            return Broker.start(config, new SystemClock(), true, loggers);
        } catch (StartupException e) {
            if (detached) { // Whoever reads the log later may not have seen standard error.
                logging.leaveConsole();
                log.error("{}", e.getMessage());
            }
            throw e;
        }
    }

    private void announce(Broker started) {
        String durability = config.get(BrokerSettings.LOG_DURABILITY);
        log.info("Data folder: {} (cluster {})", config.dataFolder(), started.clusterId());
        log.info(
                "Durability: {} (acks=all is answered {} the {} has the record)",
                durability,
                durability.equals("relaxed") ? "before" : "once",
                durability.equals("remote") ? "backup" : "disk");
        if (config.backup().isPresent()) {
            log.info("Backup: {}", config.backup().get());
        }
        Optional<URI> http = started.httpUrl();
        if (http.isPresent()) {
            log.info("Console, health and metrics: {}", http.get());
        }
        StringJoiner addresses = new StringJoiner(", ");
        for (Listener listener : started.listeners()) {
            Optional<Endpoint> advertised = config.advertised(listener.name());
            addresses.add(listener + (advertised.isPresent() ? " (advertised as " + advertised.get() + ")" : ""));
        }
        log.info(
                "Sololog {} started in {} ms: broker {} is ready on {}",
                Install.version(),
                System.currentTimeMillis() - install.launchedMs(),
                config.nodeId(),
                addresses);
    }

    /** A broker that is still starting is not closed: recovery is safe to interrupt at any point. */
    private void shutDown() {
        Broker running = broker;
        PidFile claimed = pidFile;
        try {
            if (running != null) {
                log.info("Stopping");
                running.close();
                log.info("Stopped");
            }
            if (claimed != null) {
                claimed.delete();
            }
        } catch (IOException | RuntimeException e) {
            log.error("Could not stop cleanly", e);
            Runtime.getRuntime().halt(1);
        }
    }
}
