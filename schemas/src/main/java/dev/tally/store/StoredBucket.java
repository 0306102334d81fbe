package dev.tally.store;

import dev.tally.model.Aggregate;
import dev.tally.model.Bucket;

/** A bucket as it was read. Readers share it, so its total is never changed in place. */
public record StoredBucket(Bucket bucket, Aggregate total) {}
