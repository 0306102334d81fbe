package dev.tally.store;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;

/** A stored bucket, with the last epoch folded into it. Its total is never changed in place. */
public record BucketRow(Bucket bucket, Aggregate total, long epoch) {}
