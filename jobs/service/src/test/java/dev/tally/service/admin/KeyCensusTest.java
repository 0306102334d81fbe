package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.KeyPattern;
import dev.tally.service.http.ClientPresence;
import dev.tally.store.KeyRead;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyCensusTest {
  private static final int SHARDS = 40;

  private final Map<Integer, NavigableSet<String>> byPeriod = new TreeMap<>();
  private final ClientPresence client = new ClientPresence();
  private int queries;
  private int leaveAtQuery = -1;

  private final ErasureStore index =
      new ErasureStore() {
        @Override
        public CompletableFuture<List<Integer>> periods(int counterId) {
          return completedFuture(List.copyOf(byPeriod.keySet()));
        }

        @Override
        public int keyShards() {
          return SHARDS;
        }

        @Override
        public CompletableFuture<List<String>> keys(KeyRead read) {
          if (++queries == leaveAtQuery) {
            client.leave();
          }
          return completedFuture(
              byPeriod.get(read.period()).subSet(read.from(), read.to()).stream()
                  .filter(key -> read.shards().contains(shardOf(key)))
                  .limit(read.limit())
                  .toList());
        }

        @Override
        public CompletableFuture<Long> erasedKeys(long erasureId) {
          throw new AssertionError("A dry run erases nothing");
        }
      };

  @ParameterizedTest
  @ValueSource(ints = {0, 1, KeyCensus.PAGE_KEYS, 20 * KeyCensus.PAGE_KEYS})
  void aKeyCountsOnceHoweverManyPeriodsAndPagesItTakes(int keys) {
    Random random = new Random(keys);
    for (int i = 0; i < keys; i++) {
      for (int copies = 1 + random.nextInt(3); copies > 0; copies--) {
        list(random.nextInt(4), "u:" + i + (i % 2 == 0 ? ":acme" : ":acme2"));
      }
    }

    assertThat(count("u::acme")).isEqualTo((keys + 1) / 2);
    assertThat(count("u:0:")).isEqualTo(Math.min(keys, 1));
  }

  @Test
  void oneKeyIsNotMistakenForThoseThatStartLikeItAndTakesFewQueries() {
    list(1, "u:acme");
    list(2, "u:acme");
    IntStream.range(0, 5 * KeyCensus.PAGE_KEYS).forEach(i -> list(2, "u:acme" + i));

    assertThat(count("u:acme")).isEqualTo(1);
    assertThat(queries).as("two periods, in two groups of shards").isEqualTo(4);
  }

  @Test
  void itStopsWhenTheClientGoes() {
    IntStream.range(0, 5 * KeyCensus.PAGE_KEYS).forEach(i -> list(1, "u:" + i + ":acme"));
    leaveAtQuery = 3;

    assertThatThrownBy(() -> count("u::acme")).hasMessageContaining("has gone");
    assertThat(queries).isEqualTo(3);
  }

  /** Few of the shards, so that each has several pages. */
  private static int shardOf(String key) {
    return Math.floorMod(key.hashCode(), 4) * 13;
  }

  private void list(int period, String key) {
    byPeriod.computeIfAbsent(period, unused -> new TreeSet<>(KeyRead.ORDER)).add(key);
  }

  private long count(String pattern) {
    return KeyCensus.count(index, 1, KeyPattern.parse(pattern), client);
  }
}
