package dev.sololog.schedule;

import org.jspecify.annotations.Nullable;

/**
 * How one waiting room is doing.
 *
 * @param delivered since the broker started
 * @param latenessMs how long the first record of the last round had been due, or the oldest that is overdue now
 * @param problem why records are held up, or null
 */
public record RoomStatus(
        String topic,
        String target,
        long pending,
        long delivered,
        long latenessMs,
        @Nullable String problem) {}
