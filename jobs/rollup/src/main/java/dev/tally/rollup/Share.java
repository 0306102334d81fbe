package dev.tally.rollup;

import dev.tally.commit.Position;

/**
 * One decoder's position at a barrier, sent to every owner.
 *
 * @param behind whether more records wait for the decoder than it can read before the next barrier
 */
record Share(int decoder, Position position, boolean behind) {}
