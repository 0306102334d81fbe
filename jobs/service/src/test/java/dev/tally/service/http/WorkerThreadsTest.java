package dev.tally.service.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.Test;

class WorkerThreadsTest {
  @Test
  void aFullQueueRefusesTheRequestAsOverloaded() {
    ExecutorService workers = WorkerThreads.bounded("test", 1, 1, "Too many.");
    CompletableFuture<Void> released = new CompletableFuture<>();
    try {
      workers.execute(released::join);
      workers.execute(released::join);
      assertThatThrownBy(() -> CompletableFuture.runAsync(() -> {}, workers))
          .hasMessage("Too many.")
          .isInstanceOfSatisfying(
              Problem.class,
              problem -> assertThat(problem.code()).isEqualTo(Problem.Code.OVERLOADED));
    } finally {
      released.complete(null);
      workers.shutdown();
    }
  }
}
