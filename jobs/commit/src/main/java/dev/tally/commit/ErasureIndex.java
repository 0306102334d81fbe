package dev.tally.commit;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.KeyPattern;
import java.util.HashMap;
import java.util.Map;

/** Tells which keys a catalog's erasures remove. Not thread-safe. */
public final class ErasureIndex {
  private final Catalog catalog;
  private final Map<Integer, KeyPatterns<Long>> byCounterId = new HashMap<>();

  public ErasureIndex(Catalog catalog) {
    this.catalog = catalog;
  }

  /** The first erasure after that one which removes the key, or 0 if there is none. */
  public long erasureOf(int counterId, String key, long afterErasure) {
    long first = 0;
    if (afterErasure < catalog.lastErasureId()) {
      for (long id : byCounterId.computeIfAbsent(counterId, this::patterns).matching(key)) {
        if (id > afterErasure && (first == 0 || id < first)) {
          first = id;
        }
      }
    }
    return first;
  }

  private KeyPatterns<Long> patterns(int counterId) {
    KeyPatterns<Long> patterns = new KeyPatterns<>();
    Catalog.Entry known = catalog.entry(counterId);
    CounterDefinition definition = known == null ? null : known.record().definition();
    if (definition != null) {
      for (Catalog.ErasureEntry entry : catalog.erasures()) {
        KeyPattern keys = entry.erasure().keysOf(Counter.of(counterId, definition));
        if (keys != null) {
          patterns.add(keys, entry.erasure().id());
        }
      }
    }
    return patterns;
  }
}
