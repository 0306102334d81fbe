package dev.tally.commit.intake;

import dev.tally.commit.Partial;
import dev.tally.event.Reject;

/** Hears what dedupe makes of a record: one outcome for each counter, and what follows from it. */
public interface Verdicts {
  void add(Partial partial);

  void counted(int counterId);

  void repeated(int counterId);

  /** {@code event} is empty if the rejected record is an earlier one, whose bytes are gone. */
  void rejected(int counterId, Reject reject, RecordOrigin origin, byte[] event);
}
