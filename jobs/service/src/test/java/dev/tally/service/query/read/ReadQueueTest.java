package dev.tally.service.query.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReadQueueTest {
  private final Queue<Runnable> busyThread = new ArrayDeque<>();
  private final List<CompletableFuture<String>> sent = new ArrayList<>();
  private final ReadQueue queue =
      new ReadQueue(1, Duration.ofSeconds(1), () -> 0, () -> busyThread::add);

  @Test
  void aWaitingReadStartsOnlyOnceTheThreadOfTheLastHasCaughtUp() {
    CompletableFuture<String> first = queue.submit(this::query);
    var unused = queue.submit(this::query);

    sent.get(0).complete("answer");
    assertThat(first).isCompletedWithValue("answer");
    assertThat(sent).hasSize(1);

    busyThread.remove().run();
    assertThat(sent).hasSize(2);
  }

  @Test
  void withNobodyWaitingTheRoomIsFreeAtOnce() {
    var unused = queue.submit(this::query);
    sent.get(0).complete("answer");

    assertThat(queue.running()).isZero();
    assertThat(busyThread).isEmpty();
  }

  private CompletableFuture<String> query() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    sent.add(answer);
    return answer;
  }
}
