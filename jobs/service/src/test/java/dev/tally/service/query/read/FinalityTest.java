package dev.tally.service.query.read;

import static dev.tally.service.query.MemoryStore.closed;
import static dev.tally.service.query.MemoryStore.counter;
import static dev.tally.service.query.read.Rig.DAY;
import static dev.tally.service.query.read.Rig.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Counter;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinalityTest {
  private static final long EDGE = NOW - DAY / 2;
  private static final Counter OPEN = counter(1, "c", "sum", "");
  private static final Counter CLOSED = closed(OPEN, EDGE);
  private static final Counter CACHED =
      closed(counter(1, "c", "sum", ", 'cacheMillis': 60000"), EDGE);

  private final Rig rig = new Rig(4);

  @Test
  void aRangeThatIsNotClosedNeverAsksForTheProgress() {
    rig.store.settle(CLOSED);

    assertThat(ask(OPEN, EDGE - DAY, EDGE)).isCompletedWithValue("0");
    assertThat(ask(OPEN, 0, 0)).isCompletedWithValue("0");
    assertThat(ask(closed(CLOSED, 0), EDGE - DAY, EDGE)).isCompletedWithValue("0");
    assertThat(ask(CLOSED, EDGE - DAY, EDGE + 900)).isCompletedWithValue("0");
    assertThat(ask(CACHED, EDGE - DAY, EDGE + 900)).isCompletedWithValue("0");
    assertThat(rig.store.progressReads).isZero();
  }

  @Test
  void aNoIsNeverKeptAndAYesIsKeptForASecond() {
    assertThat(lastDay(CLOSED)).isCompletedWithValue("0");
    rig.store.settle(CLOSED);

    assertThat(lastDay(CLOSED)).isCompletedWithValue("0 final");
    rig.pass(500);
    assertThat(lastDay(CLOSED)).isCompletedWithValue("0 final");
    assertThat(rig.store.progressReads).isEqualTo(2);
    rig.pass(600);
    assertThat(lastDay(CLOSED)).isCompletedWithValue("0 final");
    assertThat(rig.store.progressReads).isEqualTo(3);
  }

  @Test
  void aNoFromAQueryThatBeganBeforeTheArrivalIsNotShared() {
    rig.store.holding = true;
    var early = lastDay(CLOSED);
    rig.store.settle(CLOSED);
    var late = lastDay(CLOSED);
    rig.store.releaseAll();

    assertThat(early).isCompletedWithValue("0");
    assertThat(late).isCompletedWithValue("0 final");
  }

  @Test
  void aKeptYesDoesNotSpeakForWhatWasReopenedAndClosedAgain() {
    rig.store.settle(CLOSED);
    assertThat(lastDay(CLOSED)).isCompletedWithValue("0 final");
    Counter again = closed(closed(CLOSED, EDGE - DAY), EDGE);

    assertThat(lastDay(again)).isCompletedWithValue("0");
    assertThat(ask(again, 0, EDGE - DAY)).isCompletedWithValue("0 final");
  }

  /** The open counter stands for a request that came before this process knew of the closing. */
  @ParameterizedTest
  @ValueSource(longs = {DAY, 5_000 * DAY})
  void aQueryThatBeganAfterTheArrivalButBeforeTheProgressIsNotShared(long seconds) {
    rig.store.holding = true;
    var first = ask(CLOSED, 0, 0);
    var answer = ask(CLOSED, EDGE - seconds, EDGE);
    var other = ask(OPEN, EDGE - seconds, EDGE);
    rig.store.add(OPEN, "k", EDGE - 1, "5");
    rig.store.settle(CLOSED);
    // The first progress query ends, and the one that the answer waits for overtakes the other's.
    rig.store.releaseOne();
    rig.store.releaseNewest();
    rig.store.releaseAll();

    assertThat(first).isCompletedWithValue("0");
    assertThat(other).isCompletedWithValue("0");
    assertThat(answer).isCompletedWithValue("5 final");
  }

  @ParameterizedTest
  @ValueSource(longs = {DAY, 5_000 * DAY})
  void aFinalRangePassesOverCachedLinesAndTheCachedListOfPeriods(long seconds) {
    assertThat(ask(CACHED, EDGE - seconds, EDGE)).isCompletedWithValue("0");
    rig.store.add(CACHED, "k", EDGE - 1, "5");
    assertThat(ask(CACHED, EDGE - seconds, EDGE)).isCompletedWithValue("0");
    rig.store.settle(CACHED);

    assertThat(ask(CACHED, EDGE - seconds, EDGE)).isCompletedWithValue("5 final");
  }

  @Test
  void aBatchSharesOneProgressAndOneListOfPeriods() {
    rig.store.settle(CLOSED);
    rig.store.add(CLOSED, "k7", EDGE - 1, "5");

    assertThat(ask(CLOSED, Rig.keys(200), 0, EDGE).join()).containsOnly("0 final", "5 final");
    assertThat(List.of(rig.store.progressReads, rig.store.periodReads)).containsOnly(1);
  }

  @Test
  void onlyTheOpenRangesOfACachedCounterAreServedThroughAnOverload() {
    ask(CACHED, EDGE - DAY, NOW).join();
    rig.store.holding = true;
    Rig.keys(100)
        .forEach(
            key -> {
              var unused = rig.lastDay(OPEN, key);
            });

    assertThat(ask(CACHED, EDGE - DAY, NOW)).isCompletedWithValue("0");
    assertThat(lastDay(CACHED)).isCompletedWithValue("overloaded");
    assertThat(rig.store.progressReads).isZero();
    assertThat(RequestReader.mayBeCached(CACHED, NOW, false)).isTrue();
    assertThat(RequestReader.mayBeCached(CACHED, EDGE, false)).isFalse();
  }

  private CompletableFuture<String> lastDay(Counter counter) {
    return ask(counter, EDGE - DAY, EDGE);
  }

  private CompletableFuture<String> ask(Counter counter, long from, long to) {
    return ask(counter, List.of("k"), from, to).thenApply(answers -> answers.get(0));
  }

  private CompletableFuture<List<String>> ask(
      Counter counter, List<String> keys, long from, long to) {
    return rig.path.each(
        keys,
        new ReadTerms(Instant.ofEpochSecond(NOW), false, 0, new ClientPresence()),
        (reading, key) ->
            reading
                .checkingFinality(
                    counter,
                    to,
                    (reader, isFinal) ->
                        reader
                            .total(counter, key, from, to)
                            .thenApply(total -> total.value() + (isFinal ? " final" : "")))
                .exceptionally(failure -> Problem.of(failure).code().label()));
  }
}
