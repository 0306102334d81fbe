package dev.tally.service.query.read;

import dev.tally.service.http.Problem;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Sheds load by whole requests, at their first need of the store. What is let in is seen through,
 * so no store work goes into an answer that is then refused. Thread-safe.
 */
final class ReadAdmission {
  private enum PassState {
    OUTSIDE,
    INSIDE,
    REFUSED
  }

  final LongAdder shed = new LongAdder();

  private final int limit;
  private final AtomicInteger inside = new AtomicInteger();

  ReadAdmission(int limit) {
    this.limit = limit;
  }

  static Problem overloaded() {
    return new Problem(
        Problem.Code.OVERLOADED, "More lookups are waiting than the store can answer.");
  }

  boolean isFull() {
    return inside.get() >= limit;
  }

  /** For a request that will have this many lookups under way at once. */
  Ticket ticket(int lookups) {
    return new Ticket(lookups);
  }

  final class Ticket {
    private final int lookups;
    private PassState state = PassState.OUTSIDE;

    private Ticket(int lookups) {
      this.lookups = lookups;
    }

    /** Null if the request is let in. The first answer stands for the whole request. */
    synchronized @Nullable Problem enter() {
      if (state == PassState.OUTSIDE) {
        // Size plays no part in the test, or small requests would keep large ones out for ever.
        boolean hasRoom = inside.getAndUpdate(now -> now < limit ? now + lookups : now) < limit;
        state = hasRoom ? PassState.INSIDE : PassState.REFUSED;
        shed.add(hasRoom ? 0 : 1);
      }
      return state == PassState.INSIDE ? null : overloaded();
    }

    synchronized void leave() {
      if (state == PassState.INSIDE) {
        inside.addAndGet(-lookups);
      }
      state = PassState.REFUSED;
    }
  }
}
