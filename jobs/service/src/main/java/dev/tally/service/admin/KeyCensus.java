package dev.tally.service.admin;

import dev.tally.counter.KeyPattern;
import dev.tally.service.http.ClientPresence;
import dev.tally.store.KeyRead;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Counts the keys that an erasure would remove from one counter, from the index alone. It blocks,
 * makes one query at a time, and holds at most two pages of keys, which is about 4 MB.
 */
final class KeyCensus {
  static final int PAGE_KEYS = 1_000;

  /** Most erasures match few keys, which one query finds in many shards. */
  private static final int SHARDS_AT_ONCE = 32;

  private final ErasureStore store;
  private final int counterId;
  private final KeyPattern pattern;
  private final ClientPresence client;
  private final List<Integer> periods;

  private KeyCensus(ErasureStore store, int counterId, KeyPattern pattern, ClientPresence client) {
    this.store = store;
    this.counterId = counterId;
    this.pattern = pattern;
    this.client = client;
    client.throwIfGone();
    periods = store.periods(counterId).join();
  }

  /** A key is listed in each of its periods, always in the same shard, and counts once. */
  static long count(ErasureStore store, int counterId, KeyPattern pattern, ClientPresence client) {
    KeyCensus census = new KeyCensus(store, counterId, pattern, client);
    long keys = 0;
    for (int first = 0; first < store.keyShards(); first += SHARDS_AT_ONCE) {
      int end = Math.min(first + SHARDS_AT_ONCE, store.keyShards());
      keys += census.inShards(IntStream.range(first, end).boxed().toList());
    }
    return keys;
  }

  private long inShards(List<Integer> shards) {
    Set<String> keys = new HashSet<>();
    for (int period : periods) {
      keys.addAll(listed(firstPage(period, shards)));
      if (keys.size() >= PAGE_KEYS) {
        keys.clear();
        return shards.stream().mapToLong(this::inShard).sum();
      }
    }
    return matching(keys);
  }

  /** The least keys of all periods are among the least of each. */
  private long inShard(int shard) {
    long keys = 0;
    for (String after = ""; ; ) {
      TreeSet<String> least = new TreeSet<>(KeyRead.ORDER);
      for (int period : periods) {
        KeyRead read = firstPage(period, List.of(shard)).after(after);
        least.addAll(listed(least.size() < PAGE_KEYS ? read : below(least.last(), read)));
        while (least.size() > PAGE_KEYS) {
          least.pollLast();
        }
      }
      keys += matching(least);
      if (least.size() < PAGE_KEYS) {
        return keys;
      }
      after = least.last();
    }
  }

  private KeyRead firstPage(int period, List<Integer> shards) {
    KeyRead read = KeyRead.of(counterId, period, shards, pattern.prefix(), PAGE_KEYS);
    return pattern.isOneKey() ? below(pattern.prefix() + '\0', read) : read;
  }

  private static KeyRead below(String key, KeyRead read) {
    return new KeyRead(
        read.counterId(), read.period(), read.shards(), read.from(), key, read.limit());
  }

  private List<String> listed(KeyRead read) {
    client.throwIfGone();
    return read.isEmpty() ? List.of() : store.keys(read).join();
  }

  private long matching(Set<String> keys) {
    return keys.stream().filter(pattern::matches).count();
  }
}
