package dev.tally.commit;

import dev.tally.bucket.Bucket;
import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.HaltRecord;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyDay;
import dev.tally.store.KeyGroups;
import dev.tally.store.OwnerProgress;
import dev.tally.store.StoreHead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A three-replica store behind a network that delays, drops and times out. */
final class ModelStore implements CommitStore {
  private static final String JOB = "rollup";
  private static final int LONG_DELAY = 6_000;
  private static final Comparator<OwnerProgress> LATER_PROGRESS =
      Comparator.comparingLong(OwnerProgress::epoch).thenComparing(OwnerProgress::at);

  /** The one failure that the store has. */
  static final class Timeout extends RuntimeException {
    Timeout() {
      super("timed out", null, false, false);
    }
  }

  record Backup(
      ModelTable<KeyDay, Bucket, ModelRow> buckets,
      ModelTable<String, KeyGroups, OwnerProgress> progress,
      Set<KeyDay> listed,
      StoreHead head) {}

  private final Timeline time;
  private final int faultPercent;

  /** Read repair can be turned off for a table, so what is acknowledged must not depend on it. */
  private final boolean repairsForWriters;

  private ModelTable<KeyDay, Bucket, ModelRow> buckets = new ModelTable<>(ModelRow::reconcile);
  private ModelTable<String, KeyGroups, OwnerProgress> progress =
      new ModelTable<>(BinaryOperator.maxBy(LATER_PROGRESS));
  private Set<KeyDay> listed = new HashSet<>();
  private StoreHead head = StoreHead.FIRST;

  /** A compare-and-set that a minority accepted. The next one may complete it first. */
  private StoreHead proposed;

  private HaltRecord halt;
  private long clearedThrough;
  private long downUntil;
  private int restores;
  private int rowWrites;
  private Consumer<OwnerProgress> onRecord = claim -> {};

  ModelStore(Timeline time, int faultPercent) {
    this.time = time;
    this.faultPercent = faultPercent;
    repairsForWriters = time.chance(50);
  }

  @Override
  public CompletableFuture<Optional<StoreHead>> head() {
    return call(() -> Optional.ofNullable(head));
  }

  @Override
  public CompletableFuture<Boolean> createHead(StoreHead first) {
    return replaceHead(null, first);
  }

  @Override
  public CompletableFuture<Boolean> replaceHead(StoreHead expected, StoreHead replacement) {
    return call(
        () -> {
          head = proposed != null && time.chance(50) ? proposed : head;
          proposed = null;
          if (!isHead(expected)) {
            return false;
          }
          if (time.fault(faultPercent)) {
            proposed = replacement;
            throw new Timeout();
          }
          head = replacement;
          return true;
        });
  }

  private boolean isHead(StoreHead expected) {
    if (head == null || expected == null) {
      return head == null && expected == null;
    }
    return head.epoch() == expected.epoch()
        && head.run().equals(expected.run())
        && head.revision() == expected.revision();
  }

  @Override
  public CompletableFuture<List<BucketRow>> read(KeyDay day) {
    return call(() -> repairsForWriters ? readNow(day) : peek(anyReplica(), day));
  }

  @Override
  public CompletableFuture<Void> index(KeyDay day, int ttlSeconds) {
    return send(() -> listed.add(day));
  }

  @Override
  public CompletableFuture<Void> write(
      KeyDay day, List<BucketRow> rows, long epoch, int ttlSeconds) {
    Map<Bucket, ModelRow> mutation = new LinkedHashMap<>();
    rows.forEach(row -> mutation.put(row.bucket(), ModelRow.of(row, epoch)));
    return send(
        () -> {
          rowWrites++;
          replicate(buckets, day, mutation);
        });
  }

  @Override
  public CompletableFuture<Void> record(OwnerProgress claim) {
    return send(
        () -> {
          onRecord.accept(claim);
          replicate(progress, JOB, Map.of(claim.groups(), claim));
        });
  }

  @Override
  public CompletableFuture<JobProgress> jobProgress() {
    return call(this::progressNow);
  }

  @Override
  public CompletableFuture<Void> halt(HaltRecord next) {
    return send(() -> halt = halt == null || next.at().isAfter(halt.at()) ? next : halt);
  }

  @Override
  public CompletableFuture<Void> clear(HaltRecord old) {
    return send(() -> clearedThrough = Math.max(clearedThrough, old.at().toEpochMilli()));
  }

  List<BucketRow> readNow(KeyDay day) {
    return rows(day, buckets.read(anyReplica(), day));
  }

  List<BucketRow> peek(int absentReplica, KeyDay day) {
    return rows(day, buckets.peek(absentReplica, day));
  }

  JobProgress progressNow() {
    return JobProgress.of(
        List.copyOf(progress.read(anyReplica(), JOB).values()),
        halt == null || halt.at().toEpochMilli() <= clearedThrough ? null : halt);
  }

  StoreHead headNow() {
    return head;
  }

  boolean lists(KeyDay day) {
    return listed.contains(day);
  }

  int rowWrites() {
    return rowWrites;
  }

  int anyReplica() {
    return time.between(0, ModelTable.REPLICAS - 1);
  }

  void onRecord(Consumer<OwnerProgress> check) {
    onRecord = check;
  }

  void outage(long millis) {
    downUntil = Math.max(downUntil, time.now() + millis);
  }

  void loseHead() {
    head = null;
    proposed = null;
  }

  Backup backup() {
    return new Backup(buckets.copy(), progress.copy(), Set.copyOf(listed), head);
  }

  /** The servers are down meanwhile, so every call under way fails and no late write lands. */
  void restore(Backup backup) {
    outage(2_000);
    restores++;
    buckets = backup.buckets();
    progress = backup.progress();
    listed = new HashSet<>(backup.listed());
    head = backup.head();
    proposed = null;
  }

  private static List<BucketRow> rows(KeyDay day, Map<Bucket, ModelRow> stored) {
    List<BucketRow> rows = new ArrayList<>();
    stored.forEach((bucket, row) -> rows.add(row.toRow(bucket, day.counter().aggregation())));
    return rows;
  }

  /** An acknowledged write has reached just two replicas, and a failed one at most one. */
  private <P, K, V> void replicate(ModelTable<P, K, V> table, P partition, Map<K, V> rows) {
    int reached = time.fault(2 * faultPercent) ? time.between(0, 1) : 2;
    int first = anyReplica();
    for (int i = 0; i < ModelTable.REPLICAS; i++) {
      int replica = (first + i) % ModelTable.REPLICAS;
      if (i < reached) {
        table.apply(replica, partition, rows);
      } else if (time.chance(30)) {
        time.after(time.between(1, LONG_DELAY), () -> table.apply(replica, partition, rows));
      }
    }
    if (reached < 2) {
      throw new Timeout();
    }
  }

  private CompletableFuture<Void> send(Runnable change) {
    return call(
        () -> {
          change.run();
          return null;
        });
  }

  /** The caller may give up before the call arrives, or never hear that it succeeded. */
  private <T> CompletableFuture<T> call(Supplier<T> operation) {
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
