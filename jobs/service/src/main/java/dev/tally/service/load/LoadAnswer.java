package dev.tally.service.load;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A load's answer in JSON Lines. A line is made only when the client has taken the last, so one
 * that does not read costs nothing. The load's thread begins and ends it, and an event loop asks
 * for the lines.
 */
final class LoadAnswer implements Reply.Rest {
  private static final long LINE_MILLIS = 250;

  /** The outcome, with its sample. */
  private static final long HELD_BYTES = 1 << 20;

  private final LoadProgress progress = new LoadProgress();
  private final CompletableFuture<Reply> reply = new CompletableFuture<>();
  private final CompletableFuture<byte[]> outcome = new CompletableFuture<>();
  private volatile CompletableFuture<Boolean> pause = completedFuture(true);
  private volatile boolean toldOutcome;

  LoadProgress progress() {
    return progress;
  }

  CompletableFuture<Reply> reply() {
    return reply;
  }

  /** The body has arrived. Until now a failure was a refusal of the request. */
  void begin() {
    reply.complete(
        Reply.of(200, "application/x-ndjson", line(progress.toJson()))
            // Or nginx would keep the progress until its buffer is full.
            .withHeader("X-Accel-Buffering", "no")
            .followedBy(this));
  }

  /** {@code work} is done, and gives the last line. */
  void end(Future<ObjectNode> work) {
    try {
      outcome.complete(line(work.get()));
    } catch (CancellationException | InterruptedException e) {
      fail(ClientPresence.goneProblem());
    } catch (ExecutionException e) {
      fail(
          e.getCause() instanceof InterruptedException
              ? new Problem(Problem.Code.UNAVAILABLE, "The service is stopping.")
              : Problem.of(Objects.requireNonNullElse(e.getCause(), e)));
    }
    pause.complete(true);
  }

  @Override
  public CompletableFuture<byte[]> next() {
    if (toldOutcome) {
      return completedFuture(new byte[0]);
    }
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    pause = over;
    // Asked after the pause is in place, or an end in between would cut the earlier one short.
    return over.completeOnTimeout(true, outcome.isDone() ? 0 : LINE_MILLIS, TimeUnit.MILLISECONDS)
        .thenCompose(
            now -> {
              toldOutcome = outcome.isDone();
              return toldOutcome ? outcome : completedFuture(line(progress.toJson()));
            });
  }

  @Override
  public long heldBytes() {
    return HELD_BYTES;
  }

  private void fail(Problem problem) {
    reply.completeExceptionally(problem);
    outcome.completeExceptionally(problem);
  }

  private static byte[] line(ObjectNode json) {
    byte[] text = Json.bytes(json);
    byte[] line = Arrays.copyOf(text, text.length + 1);
    line[text.length] = '\n';
    return line;
  }
}
