package dev.tally.commit;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The way to a model store's replicas, which delays, drops and times out. */
final class ModelNetwork {
  private static final int LONG_DELAY = 6_000;

  /** The one failure that the store has. */
  static final class Timeout extends RuntimeException {
    Timeout() {
      super("timed out", null, false, false);
    }
  }

  private final Timeline time;
  private final int faultPercent;
  private long downUntil;
  private int restores;

  ModelNetwork(Timeline time, int faultPercent) {
    this.time = time;
    this.faultPercent = faultPercent;
  }

  int anyReplica() {
    return time.between(0, ModelTable.REPLICAS - 1);
  }

  void outage(long millis) {
    downUntil = Math.max(downUntil, time.now() + millis);
  }

  /** The servers are down for a restore, so every call under way fails. */
  void restart() {
    outage(2_000);
    restores++;
  }

  /** An acknowledged write has reached just two replicas, and a failed one at most one. */
  <P, K, V> void replicate(ModelTable<P, K, V> table, Map<P, Map<K, V>> mutation) {
    int reached = time.fault(2 * faultPercent) ? time.between(0, 1) : 2;
    int first = anyReplica();
    for (int i = 0; i < ModelTable.REPLICAS; i++) {
      int replica = (first + i) % ModelTable.REPLICAS;
      Runnable land = () -> mutation.forEach((part, rows) -> table.apply(replica, part, rows));
      if (i < reached) {
        land.run();
      } else if (time.chance(30)) {
        time.after(time.between(1, LONG_DELAY), land);
      }
    }
    if (reached < 2) {
      throw new Timeout();
    }
  }

  CompletableFuture<Void> send(Runnable change) {
    return call(
        () -> {
          change.run();
          return null;
        });
  }

  /** The caller may give up before the call arrives, or never hear that it succeeded. */
  <T> CompletableFuture<T> call(Supplier<T> operation) {
    CompletableFuture<T> reply = new CompletableFuture<>();
    Runnable timeOut = () -> reply.completeExceptionally(new Timeout());
    int restoresBefore = restores;
    if (time.now() < downUntil) {
      time.after(time.between(1, 200), timeOut);
      return reply;
    }
    if (time.fault(faultPercent)) {
      time.after(time.between(1, 60), timeOut);
    }
    time.after(
        latency(),
        () -> {
          try {
            if (time.now() < downUntil || restores != restoresBefore) {
              throw new Timeout();
            }
            T result = operation.get();
            Runnable answer = () -> reply.complete(result);
            time.after(latency(), () -> (restores == restoresBefore ? answer : timeOut).run());
          } catch (Timeout failed) {
            time.after(latency(), timeOut);
          }
        });
    return reply;
  }

  private int latency() {
    return time.between(1, time.fault(faultPercent) && time.chance(15) ? LONG_DELAY : 20);
  }
}
