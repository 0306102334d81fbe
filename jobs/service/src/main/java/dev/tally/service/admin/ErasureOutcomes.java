package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.counter.Catalog;
import dev.tally.counter.Erasure;
import dev.tally.mysql.ErasureStatements;
import dev.tally.mysql.ErasureStatements.Outcome;
import dev.tally.service.http.Problem;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Tells whether an erasure is done, and keeps its outcome in MySQL, since the store forgets the
 * number of keys after a week.
 */
record ErasureOutcomes(
    TableExecutor database, StoredPosition job, ErasureStore store, Clock clock) {
  /** Empty while it is running. It fails with a {@link Problem} if there is no such erasure. */
  CompletableFuture<Optional<Outcome>> of(long id, Catalog catalog) {
    return database
        .readErasures(table -> table.byId(id))
        .thenCompose(
            request -> {
              Optional<Outcome> noted = request.map(ErasureStatements.Request::outcome);
              Optional<Erasure> remembered = published(id, catalog);
              // A store that is restored from a backup has the keys again, until the job has run.
              if (noted.isPresent()) {
                return remembered.isEmpty()
                    ? completedFuture(noted)
                    : job.readAfresh()
                        .thenApply(
                            stored -> noted.filter(done -> stored.hasErased(remembered.get())));
              }
              Erasure erasure = remembered.orElseGet(() -> written(id, request));
              return job.readAfresh()
                  .thenCompose(
                      stored ->
                          stored.hasErased(erasure)
                              ? note(erasure).thenApply(Optional::of)
                              : completedFuture(Optional.<Outcome>empty()));
            });
  }

  private CompletableFuture<Outcome> note(Erasure erasure) {
    return store
        .erasedKeys(erasure.id())
        .thenCompose(
            keys ->
                database.writeErasures(
                    table -> table.noteDone(erasure, new Outcome(clock.instant(), keys))));
  }

  private static Optional<Erasure> published(long id, Catalog catalog) {
    return catalog.erasures().stream()
        .map(Catalog.ErasureEntry::erasure)
        .filter(erasure -> erasure.id() == id && !erasure.isForgotten())
        .findAny();
  }

  private static Erasure written(long id, Optional<ErasureStatements.Request> request) {
    if (request.isEmpty()) {
      throw new Problem(Problem.Code.NOT_FOUND, "There is no erasure with the id " + id + ".");
    }
    Erasure erasure;
    try {
      erasure = request.get().row().erasure();
    } catch (IllegalStateException ofLaterRelease) {
      throw new Problem(Problem.Code.UNAVAILABLE, String.valueOf(ofLaterRelease.getMessage()));
    }
    if (erasure == null) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "The row %s of erasures in MySQL is not as Tally wrote it. Ask for the erasure again."
              .formatted(id));
    }
    return erasure;
  }
}
