package dev.sololog.daemon;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Context;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.TriggeringPolicy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps a log and its predecessors {@code .1} to {@code .9}. Logback's own policies check the size only now and then,
 * and read the path as a pattern, in which the brackets and per cent signs of a user's folder have a meaning.
 */
final class LogFiles extends RollingPolicyBase implements TriggeringPolicy<ILoggingEvent> {
    private static final int OLD_FILES = 9;

    private final Path active;
    private final long maxFileBytes;

    private LogFiles(Path active, long maxFileBytes) {
        this.active = active;
        this.maxFileBytes = maxFileBytes;
    }

    /** An appender that is ready to be given an encoder and started. */
    static RollingFileAppender<ILoggingEvent> appender(Context context, Path file, long maxFileBytes) {
        LogFiles policy = new LogFiles(file, maxFileBytes);
        policy.start();
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setContext(context);
        appender.setFile(file.toString());
        appender.setTriggeringPolicy(policy);
        appender.setRollingPolicy(policy);
        return appender;
    }

    @Override
    public boolean isTriggeringEvent(File activeFile, ILoggingEvent event) {
        return activeFile.length() >= maxFileBytes;
    }

    @Override
    public void rollover() {
        try {
            for (int age = OLD_FILES - 1; age >= 0; age--) {
                if (Files.exists(aged(age))) {
                    Files.move(aged(age), aged(age + 1), REPLACE_EXISTING);
                }
            }
        } catch (IOException e) {
            throw new RolloverFailure("Cannot roll " + active, e);
        }
    }

    @Override
    public String getActiveFileName() {
        return active.toString();
    }

    private Path aged(int age) {
        return age == 0 ? active : Path.of(active + "." + age);
    }
}
