package dev.sololog.storage.log;

import dev.sololog.storage.time.Clock;

/** What the logs of one store share. */
record LogServices(Clock clock, SyncRounds rounds, SpaceReserve reserve, SpaceGate gate) {}
