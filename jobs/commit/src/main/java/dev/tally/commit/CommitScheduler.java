package dev.tally.commit;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;

/** The one thread that commits run on, and its clock. */
public interface CommitScheduler extends Executor {
  void schedule(Duration delay, Runnable task);

  Instant now();
}
