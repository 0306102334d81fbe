package dev.tally.store;

import java.time.Instant;
import java.util.UUID;

/** What became of the events since a run of the job started. */
public record RunActivity(UUID run, Instant since, Activity activity) {}
