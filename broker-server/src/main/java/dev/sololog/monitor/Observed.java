package dev.sololog.monitor;

import dev.sololog.group.GroupCoordinator;
import dev.sololog.metadata.Topics;
import dev.sololog.network.NetworkServer;
import dev.sololog.schedule.Scheduler;
import dev.sololog.storage.cleaner.Cleaner;
import dev.sololog.storage.log.LogStore;
import dev.sololog.storage.time.Clock;
import java.util.function.Supplier;

/** The parts of a running broker that are watched. */
public record Observed(
        Topics topics,
        LogStore store,
        Cleaner cleaner,
        Scheduler scheduler,
        GroupCoordinator groups,
        Supplier<NetworkServer.Activity> activity,
        Clock clock) {}
