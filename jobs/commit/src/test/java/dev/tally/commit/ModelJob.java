package dev.tally.commit;

import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** One submission, with Flink's part played: the source, checkpoints, notices and failover. */
final class ModelJob {
  private final Timeline time;
  private final ModelStore store;
  private final ModelInput input;
  private final Consumer<InputPosition> onCheckpoint;
  private final UUID run;
  private final List<ModelCheckpoint> completed = new ArrayList<>();
  private final List<ModelTask> everyTask = new ArrayList<>();
  private List<ModelTask> tasks = List.of();
  private final List<ModelReader> readers = new ArrayList<>();
  private ModelInput.Stages stages;
  private long nextCheckpoint;
  private int skew;
  private boolean running = true;
  private boolean mayStop;
  private boolean stopped;

  /** {@code from} is null for a start without state. */
  ModelJob(
      Timeline time,
      ModelStore store,
      ModelInput input,
      Consumer<InputPosition> onCheckpoint,
      UUID run,
      ModelCheckpoint from) {
    this.time = time;
    this.store = store;
    this.input = input;
    this.onCheckpoint = onCheckpoint;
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

  boolean isBackfilling() {
    return readers.stream().anyMatch(reader -> !reader.position().backfills().isEmpty());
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
    List<PartitionCursor> cursors = from == null ? freshCursors() : from.restoreCursors();
    readers.clear();
    int parallelism = time.between(1, 4);
    List<ModelTask> attempt = new ArrayList<>();
    tasks = attempt;
    stages = input.start(from, partial -> attempt.forEach(task -> task.offer(partial)));
    for (int i = 0; i < parallelism; i++) {
      int reader = i;
      readers.add(
          new ModelReader(
              time,
              input,
              stages,
              i,
              cursors.stream()
                  .filter(c -> c.partition().index() % parallelism == reader)
                  .toList()));
      ModelTask task = new ModelTask(time, i, parallelism);
      attempt.add(task);
      everyTask.add(task);
      task.start(store, run, parallelism, from, failure -> failed(task, failure));
    }
  }

  private List<PartitionCursor> freshCursors() {
    InputPosition origin =
        store.headNow() == null ? InputPosition.START : store.headNow().position();
    return ModelLog.PARTITIONS.stream()
        .map(
            at ->
                new PartitionCursor(
                    at,
                    origin.offsets().getOrDefault(at, 0L),
                    origin.landmarksOf(at),
                    origin.lastCounterId()))
        .toList();
  }

  void consume() {
    if (isReady()) {
      readers.forEach(ModelReader::poll);
    }
  }

  void checkpoint() {
    if (!isReady()) {
      return;
    }
    ModelCheckpoint checkpoint = new ModelCheckpoint(nextCheckpoint++, time.now());
    readers.forEach(checkpoint::save);
    stages.barrier(checkpoint);
    List<String> news = readers.stream().map(ModelReader::news).toList();
    skew = time.chance(15) ? time.skew() : skew;
    boolean aborted = time.fault(15);
    boolean whole = !aborted;
    for (ModelTask task : tasks) {
      for (int decoder = 0; decoder < tasks.size(); decoder++) {
        task.report(decoder, readers.get(decoder).position(), news.get(decoder));
      }
      if (!aborted || time.chance(50)) {
        whole &= task.barrier(checkpoint, time.now() + skew, input);
      }
    }
    if (whole) {
      ModelTask first = tasks.get(0);
      time.after(time.between(1, time.fault(10) ? 1_000 : 50), () -> complete(first, checkpoint));
    }
  }

  private void complete(ModelTask ofAttempt, ModelCheckpoint checkpoint) {
    if (!tasks.contains(ofAttempt) || (newest() != null && newest().id() > checkpoint.id())) {
      return;
    }
    completed.add(checkpoint);
    onCheckpoint.accept(checkpoint.source());
    for (ModelTask task : tasks) {
      if (!time.fault(20)) {
        time.after(
            time.between(1, time.fault(10) ? 2_000 : 20), () -> task.notice(checkpoint.id()));
      }
    }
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
