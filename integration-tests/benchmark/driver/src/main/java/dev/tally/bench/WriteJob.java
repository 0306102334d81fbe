package dev.tally.bench;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import dev.tally.bench.contender.Message;
import java.time.Instant;
import java.util.Optional;

/** One submission of a writer, over empty tables and a topic of its own. */
interface WriteJob extends AutoCloseable {
  /** Empties the tables and submits the job. The command holds what all writers are told. */
  void start(Message command) throws Exception;

  /** The {@link System#nanoTime} at which all the events were stored, or nothing if not yet. */
  Optional<Long> storedAt(long events, Message status) throws Exception;

  /** Throws unless what the job made of the events is exact. */
  void check(Events events, Message status);

  /** A query for the one finest row of a key of the first counter, as a number. */
  BoundStatement select(String key, Instant minute);

  @Override
  void close();
}
