package dev.tally.commit;

import dev.tally.commit.ModelLog.Event;
import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import dev.tally.store.SourcePartition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One submission, with Flink's part played: the source, checkpoints, notices and failover. */
final class ModelJob {
  private final Timeline time;
  private final ModelStore store;
  private final ModelLog log;
  private final Audit audit;
  private final UUID run;
  private final List<ModelCheckpoint> completed = new ArrayList<>();
  private final Map<SourcePartition, Long> offsets = new HashMap<>();
  private final List<ModelTask> everyTask = new ArrayList<>();
  private List<ModelTask> tasks = List.of();
  private long nextCheckpoint;
  private int skew;
  private boolean running = true;
  private boolean mayStop;
  private boolean stopped;

  /** {@code from} is null for a start without state. */
  ModelJob(
      Timeline time, ModelStore store, ModelLog log, Audit audit, UUID run, ModelCheckpoint from) {
    this.time = time;
    this.store = store;
    this.log = log;
    this.audit = audit;
    this.run = run;
    if (from != null) {
      completed.add(from);
    }
    nextCheckpoint = from == null ? 1 : from.id() + 1;
    failOver();
  }

  boolean isRunning() {
    return running;
  }

  /** Whether it ended to protect the totals. */
  boolean hasStopped() {
    return stopped;
  }

  boolean mayStop() {
    return mayStop;
  }

  /** Until this is called, a stop is a false alarm. */
  void allowStop(boolean allowed) {
    mayStop = allowed;
  }

  UUID run() {
    return run;
  }

  List<ModelCheckpoint> checkpoints() {
    return completed;
  }

  ModelCheckpoint newest() {
    return completed.isEmpty() ? null : completed.get(completed.size() - 1);
  }

  void cancel() {
    running = false;
    tasks.forEach(ModelTask::cancel);
    tasks = List.of();
  }

  void killZombies() {
    everyTask.stream().filter(task -> !tasks.contains(task)).forEach(ModelTask::kill);
  }

  /** Restarts every task from the newest checkpoint, at any parallelism. */
  void failOver() {
    tasks.forEach(ModelTask::cancel);
    ModelCheckpoint from = newest();
    offsets.clear();
    if (from != null) {
      offsets.putAll(from.source().offsets());
    } else if (store.headNow() != null) {
      offsets.putAll(store.headNow().position().offsets());
    }
    int parallelism = time.between(1, 4);
    List<ModelTask> attempt = new ArrayList<>();
    tasks = attempt;
    for (int i = 0; i < parallelism; i++) {
      ModelTask task = new ModelTask(time, i, parallelism);
      attempt.add(task);
      everyTask.add(task);
      task.start(store, run, parallelism, from, failure -> failed(task, failure));
    }
  }

  void consume() {
    if (!isReady()) {
      return;
    }
    for (SourcePartition partition : ModelLog.PARTITIONS) {
      List<Event> records = log.records(partition);
      int next = offsets.getOrDefault(partition, 0L).intValue();
      for (; next < records.size() && time.chance(80); next++) {
        Event event = records.get(next);
        tasks.forEach(task -> task.offer(event));
      }
      offsets.put(partition, (long) next);
    }
  }

  void checkpoint() {
    if (!isReady()) {
      return;
    }
    long id = nextCheckpoint++;
    skew = time.chance(15) ? time.skew() : skew;
    boolean aborted = time.fault(15);
    List<OwnerState> states = new ArrayList<>();
    for (ModelTask task : tasks) {
      for (int decoder = 0; decoder < tasks.size(); decoder++) {
        task.report(decoder, share(decoder));
      }
      if (!aborted || time.chance(50)) {
        states.add(task.barrier(id, time.now() + skew));
      }
    }
    if (!aborted && !states.contains(null)) {
      InputPosition source = new InputPosition(Map.copyOf(offsets), 1, 0, 0, Map.of());
      ModelCheckpoint checkpoint = new ModelCheckpoint(id, time.now(), source, states);
      ModelTask first = tasks.get(0);
      time.after(time.between(1, time.fault(10) ? 1_000 : 50), () -> complete(first, checkpoint));
    }
  }

  private void complete(ModelTask ofAttempt, ModelCheckpoint checkpoint) {
    if (!tasks.contains(ofAttempt) || (newest() != null && newest().id() > checkpoint.id())) {
      return;
    }
    completed.add(checkpoint);
    audit.checkpointed(checkpoint.source());
    for (ModelTask task : tasks) {
      if (!time.fault(20)) {
        time.after(
            time.between(1, time.fault(10) ? 2_000 : 20), () -> task.notice(checkpoint.id()));
      }
    }
  }

  private InputPosition share(int decoder) {
    Map<SourcePartition, Long> own = new HashMap<>(offsets);
    own.keySet().removeIf(partition -> partition.index() % tasks.size() != decoder);
    // The barrier's true time in milliseconds, so that progress shows which barrier it is from.
    return new InputPosition(own, 1, time.now(), 2, Map.of());
  }

  private boolean isReady() {
    return running && tasks.stream().allMatch(ModelTask::isReady);
  }

  private void failed(ModelTask task, Throwable failure) {
    if (!(failure instanceof ExactnessLost || failure instanceof AttemptSuperseded)) {
      throw new AssertionError("The commit code threw " + failure, failure);
    }
    if (!tasks.contains(task)) {
      return;
    }
    if (failure instanceof ExactnessLost lost) {
      Audit.require(mayStop, "A false stop: " + lost.reason());
      stopped = true;
      cancel();
    } else {
      failOver();
    }
  }
}
