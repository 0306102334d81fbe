package dev.tally.commit;

import dev.tally.store.KeyGroups;

/** Key groups whose batches have had the sweeps of every erasure up to an id. */
public record SweptGroups(KeyGroups groups, long erasureId) {}
