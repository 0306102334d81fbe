package dev.tally.commit;

import static dev.tally.commit.Audit.require;

import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** One seed's story: storms that the job must ride out, disasters that may stop it, and calm. */
final class Simulation {
  private static final long PATIENCE = 300_000;

  enum Disaster {
    NO_STATE,
    OLD_SAVEPOINT,
    SECOND_COPY,
    BACKUP,
    MISSING_HEAD,
    RECOVERY_UNDER_A_LIVE_JOB
  }

  private final Timeline time;
  private final ModelLog log;
  private final ModelStore store;
  private final Audit audit;
  private final Consumer<String> outcomes;
  private final List<ModelJob> jobs = new ArrayList<>();
  private boolean publishing = true;
  private boolean recovering;

  Simulation(long seed, Consumer<String> outcomes) {
    this.outcomes = outcomes;
    time = new Timeline(seed);
    log = new ModelLog(time);
    store = new ModelStore(time, time.oneOf(List.of(0, 3, 8, 15)));
    audit = new Audit(time, log, store);
  }

  /** Throws if a guarantee breaks. Returns a fingerprint of what happened. */
  String run() {
    log.publish();
    submit(null, false);
    time.every(time.oneOf(List.of(150, 400, 1_000)), this::publish);
    time.every(150, () -> running().forEach(ModelJob::consume));
    time.every(600, () -> running().forEach(ModelJob::checkpoint));
    time.every(time.oneOf(List.of(100, 2_000)), () -> audit.read(time.oneOf(log.days())));
    time.every(time.oneOf(List.of(1_500, 4_000)), this::mishap);
    time.every(time.oneOf(List.of(3_000, 8_000, 20_000)), this::editCounters);
    time.every(time.oneOf(List.of(700, 2_500, 60_000)), this::deleteOrRestore);
    time.every(1_000, this::recoverIfStopped);
    storm();
    for (int left = time.between(0, 2); left > 0; left--) {
      Disaster disaster = time.oneOf(List.of(Disaster.values()));
      int firstAffected = jobs.indexOf(running().get(0));
      strike(disaster);
      storm();
      settle();
      boolean stopped = jobs.stream().skip(firstAffected).anyMatch(ModelJob::hasStopped);
      outcomes.accept(disaster + (stopped ? " stopped a job" : " did no harm"));
      time.stormy(true);
      publishing = true;
      time.run(time.between(0, 2_000));
    }
    settle();
    return time.now() + " " + store.rowWrites() + " " + store.headNow();
  }

  private void storm() {
    time.run(time.between(1_000, 8_000));
  }

  private void publish() {
    if (publishing) {
      log.publish();
    }
  }

  private void editCounters() {
    if (publishing) {
      log.counters().edit();
    }
  }

  private void deleteOrRestore() {
    if (publishing) {
      log.counters().deleteOrRestore();
    }
  }

  private void mishap() {
    List<ModelJob> running = running();
    if (running.isEmpty() || !time.fault(100)) {
      return;
    }
    ModelJob job = time.oneOf(running);
    if (job.isBackfilling()) {
      outcomes.accept("mishap in a backfill");
    }
    switch (time.between(0, 3)) {
      case 0 -> store.outage(time.between(1, 1_500));
      case 1 -> {
        job.cancel();
        submit(job.newest(), job.mayStop());
      }
      default -> job.failOver();
    }
  }

  private void strike(Disaster disaster) {
    // Readers hear of a new counter at different times, and the disaster may fall between them.
    if (log.counters().catalog().lastId() < ModelCounters.STEADY && time.chance(70)) {
      log.counters().edit();
      time.runUntil(
          () -> store.headNow().position().lastCounterId() >= ModelCounters.STEADY, 3_000);
    }
    ModelStore.Backup backup = disaster == Disaster.BACKUP ? agedBackup() : null;
    ModelJob job = running().get(0);
    job.allowStop(true);
    ModelCheckpoint old = job.newest() == null ? null : recent(job.checkpoints());
    switch (disaster) {
      case NO_STATE, OLD_SAVEPOINT -> {
        job.cancel();
        submit(disaster == Disaster.NO_STATE ? null : old, true);
      }
      case SECOND_COPY -> submit(time.chance(25) ? null : old, true);
      case BACKUP -> {
        store.restore(backup);
        audit.restoredFromBackup();
      }
      case MISSING_HEAD -> store.loseHead();
      case RECOVERY_UNDER_A_LIVE_JOB -> recover();
    }
  }

  private ModelCheckpoint recent(List<ModelCheckpoint> checkpoints) {
    return checkpoints.get(Math.max(0, checkpoints.size() - time.between(1, 5)));
  }

  /**
   * A backup, mostly from the middle of a batch, that two more commits and a checkpoint have
   * followed, and that no zombie has outlived. An attempt that has seen no later head than the
   * backup's cannot tell it from the store that it wrote.
   */
  private ModelStore.Backup agedBackup() {
    publishing = time.chance(30);
    int writes = store.rowWrites() + time.between(0, 3);
    time.runUntil(() -> store.rowWrites() >= writes, 3_000);
    ModelStore.Backup backup = store.backup();
    time.run(time.between(0, 3_000));
    time.stormy(false);
    awaitCommit();
    awaitCommit();
    long committed = time.now();
    require(
        time.runUntil(() -> running().get(0).newest().takenAt() > committed, PATIENCE),
        "Liveness: no checkpoint completes");
    jobs.forEach(ModelJob::killZombies);
    time.stormy(true);
    return backup;
  }

  /** Ends the faults and the input. One job must then catch up, with every total exact. */
  private void settle() {
    time.stormy(false);
    publishing = false;
    log.publish();
    log.counters().askForAll();
    long deadline = time.now() + PATIENCE;
    JobProgress jobProgress;
    do {
      require(time.now() < deadline, "Liveness: lag stays, or the status says stopped for ever");
      awaitCommit();
      jobProgress = store.progressNow();
    } while (!isCaughtUp(jobProgress));
    audit.checkAll(jobProgress.stored());
    running().get(0).allowStop(false);
  }

  private boolean isCaughtUp(JobProgress jobProgress) {
    List<ModelJob> running = running();
    return !recovering
        && running.size() == 1
        && store.headNow() != null
        && store.headNow().run().equals(running.get(0).run())
        && jobProgress.stopReason() == null
        && jobProgress.stored() != null
        && jobProgress.stored().configVersion() == log.counters().catalog().version()
        && jobProgress.stored().lag(log.offsetRanges()) == 0;
  }

  /** Waits until every key group has committed a batch sealed after this moment. */
  private void awaitCommit() {
    long since = time.now();
    InputPosition stored;
    do {
      require(time.now() < since + PATIENCE, "Liveness: nothing commits, though the faults ended");
      time.run(100);
      stored = store.progressNow().stored();
    } while (stored == null || stored.completeThrough() <= since);
  }

  private void recoverIfStopped() {
    if (!recovering && running().isEmpty()) {
      recover();
    }
  }

  private void recover() {
    recovering = true;
    // Without a head, only the clock can put the new epoch above every row's.
    int skew = store.headNow() == null ? 2 * Timeline.MAX_SKEW : time.skew();
    Instant now = Instant.ofEpochMilli(time.now() + skew);
    var unused =
        RecoveryPlan.plan(store, log.recoveryInputs(), now)
            .thenCompose(
                plan -> {
                  audit.accept(plan);
                  outcomes.accept(plan.doubts().isEmpty() ? "exact recovery" : "lossy recovery");
                  return plan.apply(store, now);
                })
            .whenComplete((applied, failure) -> time.after(0, () -> recovered(applied, failure)));
  }

  private void recovered(Boolean applied, Throwable failure) {
    if (failure != null && !(StoreRetries.cause(failure) instanceof ModelNetwork.Timeout)) {
      throw new AssertionError("The recovery threw " + failure, failure);
    }
    if (failure != null || !applied) {
      recover();
    } else {
      recovering = false;
      // A job that never wrote may have taken the new head too, and then one of the two must stop.
      submit(null, running().stream().anyMatch(ModelJob::mayStop));
    }
  }

  private void submit(ModelCheckpoint from, boolean mayStop) {
    ModelJob job =
        new ModelJob(time, store, log, audit::checkpointed, new UUID(0, jobs.size() + 1L), from);
    job.allowStop(mayStop);
    jobs.add(job);
  }

  private List<ModelJob> running() {
    return jobs.stream().filter(ModelJob::isRunning).toList();
  }
}
