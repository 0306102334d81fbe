package dev.tally.store;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;

/** A bucket as it was read. Readers share it, so its total is never changed in place. */
public record StoredBucket(Bucket bucket, Aggregate total) {}
