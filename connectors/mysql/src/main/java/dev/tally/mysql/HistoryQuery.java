package dev.tally.mysql;

import org.jspecify.annotations.Nullable;

/**
 * Asks for the newest changes with an id below {@code before}.
 *
 * @param name if given, only of the counters that ever had it
 * @param counterId if given, only of that counter
 */
public record HistoryQuery(
    @Nullable String name, @Nullable Integer counterId, int before, int limit) {}
