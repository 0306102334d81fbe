package dev.tally.service.admin;

import dev.tally.counter.Catalog;
import dev.tally.counter.Erasure;
import dev.tally.mysql.ErasureStatements;
import dev.tally.mysql.ErasureStatements.Outcome;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes the erasures that are done, and forgets a request once nothing could bring its keys back.
 * All that it must remember is in MySQL and the topic, so a restart resumes it and instances need
 * not know of each other. One thread makes all calls.
 */
final class ErasureKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(ErasureKeeper.class);
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(1);
  private static final Duration REVIEW_INTERVAL = Duration.ofMinutes(1);

  private final TableExecutor database;
  private final StoredPosition job;
  private final ErasureOutcomes outcomes;
  private final InputCuts cuts;
  private final Duration amendWindow;
  private final Clock clock;

  /** The rows that are not forgotten, as at the last review, and the outcomes noted since. */
  private Map<Long, Optional<Outcome>> rows = new HashMap<>();

  private Instant nextLook = Instant.MIN;
  private Instant nextReview = Instant.MIN;

  ErasureKeeper(ErasureOutcomes outcomes, InputCuts cuts, Duration amendWindow) {
    this.outcomes = outcomes;
    this.cuts = cuts;
    this.amendWindow = amendWindow;
    database = outcomes.database();
    job = outcomes.job();
    clock = outcomes.clock();
  }

  /** It blocks. It asks no server until there has been an erasure. */
  void pass(Catalog catalog) throws ExecutionException, InterruptedException {
    Instant now = clock.instant();
    if (catalog.lastErasureId() == 0 || now.isBefore(nextLook)) {
      return;
    }
    nextLook = now.plus(LOOK_INTERVAL);
    List<Erasure> remembered =
        catalog.erasures().stream()
            .map(Catalog.ErasureEntry::erasure)
            .filter(one -> !one.isForgotten())
            .toList();
    boolean reviews = !now.isBefore(nextReview);
    if (reviews) {
      nextReview = now.plus(Collections.min(List.of(REVIEW_INTERVAL, amendWindow)));
      rows = database.readErasures(ErasureStatements::remembered).get();
    }
    noteDone(remembered, catalog);
    if (reviews) {
      forgetReloaded(remembered, catalog);
      forgetOutlived(remembered, now);
    }
  }

  /** Also those whose row is gone, which then comes back to be forgotten like any other. */
  private void noteDone(List<Erasure> remembered, Catalog catalog)
      throws ExecutionException, InterruptedException {
    List<Erasure> running = remembered.stream().filter(one -> outcomeOf(one).isEmpty()).toList();
    for (Erasure erasure : erased(running)) {
      rows.put(erasure.id(), outcomes.of(erasure.id(), catalog).get());
    }
  }

  /** An old dump has brought back a request that the topic has forgotten since. */
  private void forgetReloaded(List<Erasure> remembered, Catalog catalog)
      throws ExecutionException, InterruptedException {
    Set<Long> reloaded = new TreeSet<>(rows.keySet());
    remembered.forEach(erasure -> reloaded.remove(erasure.id()));
    reloaded.removeIf(id -> id > catalog.lastErasureId());
    for (long id : reloaded) {
      // The config job passed over a row that it could not read. Forgotten, it would read as done.
      Optional<ErasureStatements.Request> request =
          database.readErasures(table -> table.byId(id)).get();
      if (request.map(found -> found.row().erasure()).isPresent()) {
        forget(id);
      }
    }
  }

  /**
   * Until the window has passed, a void could still credit an erased key. While Kafka holds a
   * record from before the cut, a new counter's backfill could count it.
   */
  private void forgetOutlived(List<Erasure> remembered, Instant now)
      throws ExecutionException, InterruptedException {
    Instant doneBy = now.minus(amendWindow);
    List<Erasure> due =
        remembered.stream()
            .filter(
                one -> outcomeOf(one).filter(done -> done.doneAt().isBefore(doneBy)).isPresent())
            .toList();
    if (!due.isEmpty()) {
      // The store may have been restored from a backup since, and then the job erases again.
      for (Erasure erasure : erased(cuts.outlived(due).get())) {
        forget(erasure.id());
      }
    }
  }

  private List<Erasure> erased(List<Erasure> erasures)
      throws ExecutionException, InterruptedException {
    return erasures.isEmpty()
        ? erasures
        : erasures.stream().filter(job.readAfresh().get()::hasErased).toList();
  }

  private Optional<Outcome> outcomeOf(Erasure erasure) {
    return rows.getOrDefault(erasure.id(), Optional.empty());
  }

  private void forget(long id) throws ExecutionException, InterruptedException {
    if (database.writeErasures(table -> table.forget(id, clock.instant())).get()) {
      LOG.info("Forgot the request of erasure {}", id);
    }
  }
}
