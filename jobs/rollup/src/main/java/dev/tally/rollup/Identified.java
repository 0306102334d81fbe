package dev.tally.rollup;

import dev.tally.commit.Partial;
import java.util.List;

/** An event that has an id, on its way to dedupe: one partial for each counter that it matched. */
record Identified(String identity, List<Partial> partials) {}
