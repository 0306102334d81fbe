package dev.tally.commit;

import dev.tally.model.Aggregate;
import dev.tally.model.CounterShape;
import dev.tally.model.Grain;
import dev.tally.model.Increment;

/** Events of one cell that the store does not have yet. */
public record Partial(Cell cell, Aggregate aggregate) {
  public static Partial of(Increment increment) {
    CounterShape counter = increment.counter().shape();
    Aggregate aggregate = new Aggregate(counter.aggregation());
    aggregate.add(increment);
    long quarter = Grain.QUARTER.floor(increment.time().getEpochSecond());
    return new Partial(new Cell(counter, increment.key(), quarter), aggregate);
  }
}
