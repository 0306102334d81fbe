package dev.tally.service.http;

import dev.tally.counter.Catalog;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Keeps the counters from a route until their topic has been read to its end. Before that, an
 * unknown key may only seem so.
 */
public record CatalogGate(CompletableFuture<Void> topicRead, Supplier<Catalog> newest)
    implements Supplier<Catalog> {
  public boolean isOpen() {
    return topicRead.isDone() && !topicRead.isCompletedExceptionally();
  }

  /** The counters in force. Throws a {@link Problem} until the gate is open. */
  @Override
  public Catalog get() {
    if (!isOpen()) {
      throw notOpen();
    }
    return newest.get();
  }

  static Problem notOpen() {
    return new Problem(Problem.Code.UNAVAILABLE, "The counters have not been read from Kafka.");
  }
}
