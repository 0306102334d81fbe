package dev.tally.rollup;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.settings.Settings;
import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.HaltRecord;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyDay;
import dev.tally.store.KeyGroups;
import dev.tally.store.OwnerProgress;
import dev.tally.store.StoreHead;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A store of one replica that never fails. The simulation has the one that does. */
public final class MemoryStore implements CommitStore {
  private final Map<KeyDay, Map<Bucket, BucketRow>> days = new HashMap<>();
  private final Map<KeyGroups, OwnerProgress> progress = new HashMap<>();
  private StoreHead head = StoreHead.FIRST;
  private HaltRecord halt;

  public JobRun newRun() {
    return newRun(Settings.DEFAULTS);
  }

  public JobRun newRun(Settings settings) {
    return new JobRun(UUID.randomUUID(), settings, () -> new JobRun.OpenStore(this, () -> {}));
  }

  /** Each key's daily total. */
  public synchronized Map<String, Long> totals() {
    Map<String, Long> totals = new HashMap<>();
    days.forEach(
        (day, rows) ->
            totals.put(
                day.key(),
                rows.get(Bucket.containing(Grain.DAY, day.start()))
                    .total()
                    .value()
                    .longValueExact()));
    return totals;
  }

  public synchronized JobProgress progressNow() {
    return JobProgress.of(List.copyOf(progress.values()), halt);
  }

  @Override
  public synchronized CompletableFuture<Optional<StoreHead>> head() {
    return completedFuture(Optional.of(head));
  }

  @Override
  public CompletableFuture<Boolean> createHead(StoreHead first) {
    return completedFuture(false);
  }

  @Override
  public synchronized CompletableFuture<Boolean> replaceHead(StoreHead expected, StoreHead next) {
    boolean applies = head.equals(expected);
    head = applies ? next : head;
    return completedFuture(applies);
  }

  @Override
  public synchronized CompletableFuture<List<BucketRow>> read(KeyDay day) {
    return completedFuture(List.copyOf(days.getOrDefault(day, Map.of()).values()));
  }

  @Override
  public CompletableFuture<Void> index(KeyDay day, int ttlSeconds) {
    return completedFuture(null);
  }

  @Override
  public synchronized CompletableFuture<Void> write(
      KeyDay day, List<BucketRow> rows, long epoch, int ttlSeconds) {
    rows.forEach(row -> days.computeIfAbsent(day, d -> new HashMap<>()).put(row.bucket(), row));
    return completedFuture(null);
  }

  @Override
  public synchronized CompletableFuture<Void> record(OwnerProgress claim) {
    progress.put(claim.groups(), claim);
    return completedFuture(null);
  }

  @Override
  public CompletableFuture<JobProgress> jobProgress() {
    return completedFuture(progressNow());
  }

  @Override
  public synchronized CompletableFuture<Void> halt(HaltRecord next) {
    halt = next;
    return completedFuture(null);
  }

  @Override
  public synchronized CompletableFuture<Void> clear(HaltRecord old) {
    halt = null;
    return completedFuture(null);
  }
}
