package dev.tally.bench;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import dev.tally.bench.contender.Message;
import java.util.Optional;

/** One submission of a writer, over empty tables and a topic of its own. */
interface WriteJob extends AutoCloseable {
  /** Empties the tables and submits the job. The command holds what all writers are told. */
  void start(Message command) throws Exception;

  /** The {@link System#nanoTime} at which all that was fed was stored, or nothing if not yet. */
  Optional<Long> storedAt(Feed feed, Message status) throws Exception;

  /** Throws unless what the job made of the events is exact. */
  void check(TrueTotals totals, Feed feed, Message status);

  /** A query for the finest rows of a key of the first counter, each as a number. */
  BoundStatement select(String key, int year);

  @Override
  void close();
}
