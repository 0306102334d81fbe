package dev.tally.service.query.read;

import dev.tally.service.http.MemoryBudget;
import dev.tally.service.http.Problem;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sheds load by whole requests, at their first need of the store, of a large query or of memory.
 * What is let in is seen through, so little store work goes into an answer that is then refused.
 * Thread-safe.
 */
final class ReadAdmission {
  /** One for all requests, so that its reply is written once. */
  @SuppressWarnings("StaticAssignmentOfThrowable") // A problem has no stack trace.
  private static final Problem OVERLOADED =
      new Problem(Problem.Code.OVERLOADED, "More lookups are waiting than the store can answer.");

  private enum PassState {
    OUTSIDE,
    INSIDE,
    REFUSED
  }

  final LongAdder shed = new LongAdder();

  private final int limit;
  private final MemoryBudget memory;
  private final BooleanSupplier hasRoomForLargeQueries;
  private final AtomicInteger inside = new AtomicInteger();

  ReadAdmission(int limit, MemoryBudget memory, BooleanSupplier hasRoomForLargeQueries) {
    this.limit = limit;
    this.memory = memory;
    this.hasRoomForLargeQueries = hasRoomForLargeQueries;
  }

  static Problem overloaded() {
    return OVERLOADED;
  }

  static Problem outOfMemory() {
    return new Problem(
        Problem.Code.OVERLOADED, "The queries under way hold all the memory that they may.");
  }

  boolean isFull() {
    return inside.get() >= limit;
  }

  /** For a request that has this many lookups under way, and holds these bytes while it waits. */
  Ticket ticket(int lookups, long bytes) {
    return new Ticket(lookups, bytes);
  }

  final class Ticket {
    private final int lookups;
    private final long bytes;
    private PassState state = PassState.OUTSIDE;
    private PassState largeQueries = PassState.OUTSIDE;

    /** Null until it is needed, so that a plain lookup never takes the budget's lock. */
    private MemoryBudget.@Nullable Lease lease;

    private Ticket(int lookups, long bytes) {
      this.lookups = lookups;
      this.bytes = bytes;
    }

    /** Null if the request is let in. The first answer stands for the whole request. */
    synchronized @Nullable Problem enter() {
      if (state == PassState.OUTSIDE) {
        // Size plays no part in the count's test, or small requests would keep large ones out.
        state =
            decide(
                (bytes == 0 || tryHold())
                    && inside.getAndUpdate(now -> now < limit ? now + lookups : now) < limit);
      }
      return state == PassState.INSIDE ? null : overloaded();
    }

    /** The same, for a request that is about to make a large query. */
    synchronized @Nullable Problem enterForLargeQueries() {
      Problem refusal = enter();
      if (refusal != null) {
        return refusal;
      }
      if (largeQueries == PassState.OUTSIDE) {
        largeQueries = decide(hasRoomForLargeQueries.getAsBoolean());
      }
      return largeQueries == PassState.INSIDE ? null : overloaded();
    }

    synchronized void leave() {
      if (state == PassState.INSIDE) {
        inside.addAndGet(-lookups);
      }
      if (lease != null) {
        lease.close();
      }
      state = PassState.REFUSED;
    }

    private boolean tryHold() {
      lease = memory.lease();
      return lease.tryAdd(bytes);
    }

    private PassState decide(boolean hasRoom) {
      shed.add(hasRoom ? 0 : 1);
      return hasRoom ? PassState.INSIDE : PassState.REFUSED;
    }
  }
}
