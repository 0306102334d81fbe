package dev.tally.commit;

import dev.tally.model.Aggregate;
import dev.tally.model.Bucket;

/** A stored bucket, with the last epoch folded into it. Its total is never changed in place. */
public record Row(Bucket bucket, Aggregate total, long epoch) {}
