package dev.tally.store;

import dev.tally.bucket.Aggregate;

/** The total of so many stored buckets. Readers share it, so it is never changed in place. */
public record FoldedBuckets(Aggregate total, int buckets) {}
