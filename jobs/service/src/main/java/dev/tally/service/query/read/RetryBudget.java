package dev.tally.service.query.read;

import java.util.concurrent.atomic.AtomicInteger;

/** Allows one retry for every ten answers, so retries cannot multiply the load on a sick store. */
final class RetryBudget {
  private static final int ANSWERS_PER_RETRY = 10;
  private static final int MOST_SAVED = 20 * ANSWERS_PER_RETRY;

  private final AtomicInteger saved = new AtomicInteger(MOST_SAVED);

  void earn() {
    if (saved.get() < MOST_SAVED) {
      saved.incrementAndGet();
    }
  }

  boolean trySpend() {
    return saved.getAndUpdate(now -> now < ANSWERS_PER_RETRY ? now : now - ANSWERS_PER_RETRY)
        >= ANSWERS_PER_RETRY;
  }
}
