package dev.tally.rollup;

import dev.tally.commit.Position;

/** One decoder's position at a barrier, sent to every owner. */
record Share(int decoder, Position position) {}
