package dev.tally.commit;

import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.counter.CounterShape;
import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.DaysRead;
import dev.tally.store.HaltRecord;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyDay;
import dev.tally.store.KeyGroups;
import dev.tally.store.OwnerProgress;
import dev.tally.store.StoreHead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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
import java.util.stream.LongStream;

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
  private final List<DaysRead> reads = new ArrayList<>();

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
  private int indexWrites;
  private int headWrites;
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
    headWrites++;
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
  public CompletableFuture<Map<String, List<BucketRow>>> read(DaysRead read) {
    requirePeriod(read.counter(), LongStream.of(read.from(), read.to() - 1));
    reads.add(read);
    return call(
        () -> {
          Map<String, List<BucketRow>> found = new HashMap<>();
          int room = read.limit();
          for (String key : read.keys()) {
            List<BucketRow> rows = slice(read, key);
            found.put(key, rows.subList(0, Math.min(room, rows.size())));
            room -= found.get(key).size();
          }
          return found;
        });
  }

  /** In the table's order, which is by grain and then by time. */
  private List<BucketRow> slice(DaysRead read, String key) {
    int absent = anyReplica();
    List<BucketRow> rows = new ArrayList<>();
    for (long start = read.from(); start < read.to(); start += Grain.DAY.seconds()) {
      KeyDay day = new KeyDay(read.counter(), key, start);
      rows.addAll(repairsForWriters ? rows(day, buckets.read(absent, day)) : peek(absent, day));
    }
    rows.sort(
        Comparator.comparing((BucketRow row) -> row.bucket().grain().label())
            .thenComparingLong(row -> row.bucket().start()));
    return rows;
  }

  @Override
  public int indexShard(String key) {
    return Math.floorMod(key.hashCode(), 2);
  }

  @Override
  public CompletableFuture<Void> index(List<KeyDay> days, long nowSecond) {
    requirePeriod(days.get(0).counter(), days.stream().mapToLong(KeyDay::start));
    return send(
        () -> {
          indexWrites++;
          listed.addAll(days);
        });
  }

  @Override
  public CompletableFuture<Void> write(
      CounterShape counter, String key, List<BucketRow> rows, long epoch, long nowSecond) {
    requirePeriod(counter, rows.stream().mapToLong(row -> row.bucket().start()));
    Map<KeyDay, Map<Bucket, ModelRow>> mutation = new LinkedHashMap<>();
    for (BucketRow row : rows) {
      KeyDay day = new KeyDay(counter, key, Grain.DAY.floor(row.bucket().start()));
      mutation
          .computeIfAbsent(day, unused -> new LinkedHashMap<>())
          .put(row.bucket(), ModelRow.of(row, epoch));
    }
    return send(
        () -> {
          rowWrites++;
          replicate(buckets, mutation);
        });
  }

  private static void requirePeriod(CounterShape counter, LongStream times) {
    Audit.require(
        times.mapToInt(counter::period).distinct().count() == 1, "A request spans two periods");
  }

  @Override
  public CompletableFuture<Void> record(OwnerProgress claim) {
    return send(
        () -> {
          onRecord.accept(claim);
          replicate(progress, Map.of(JOB, Map.of(claim.groups(), claim)));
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

  /** Whether an entry of the day's period lives as long as the day's rows. */
  boolean lists(KeyDay day) {
    CounterShape counter = day.counter();
    return listed.contains(day)
        || listed.stream()
            .filter(entry -> entry.counter().equals(counter) && entry.key().equals(day.key()))
            .filter(entry -> counter.period(entry.start()) == counter.period(day.start()))
            .anyMatch(
                entry ->
                    counter.retentionDays() == CounterShape.FOR_EVER
                        || entry.start() > day.start());
  }

  List<DaysRead> reads() {
    return reads;
  }

  int headWrites() {
    return headWrites;
  }

  int indexWrites() {
    return indexWrites;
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
  private <P, K, V> void replicate(ModelTable<P, K, V> table, Map<P, Map<K, V>> mutation) {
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
